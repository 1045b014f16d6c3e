package dev.plumb.server.setup;

import dev.plumb.api.model.AppProject;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.server.call.Call;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Edits the list of an account's or a role's tokens. */
final class TokenLists {
    private TokenLists() {}

    static List<AppProject.Token> with(List<AppProject.Token> tokens, AppProject.Token added) {
        if (tokens.stream().anyMatch(token -> token.id().equals(added.id()))) {
            throw Call.invalid(
                    "there is a token with the id " + added.id() + " already", "Choose another id, or leave it out.");
        }
        return Stream.concat(tokens.stream(), Stream.of(added)).toList();
    }

    /** Throws where none matches: whoever revokes a token must not believe it done after a typing error. */
    static List<AppProject.Token> without(List<AppProject.Token> tokens, Predicate<AppProject.Token> unwanted) {
        if (tokens.stream().noneMatch(unwanted)) {
            throw new ProblemException(Reason.NOT_FOUND, "there is no such token", "List the tokens to see their ids.");
        }
        return tokens.stream().filter(unwanted.negate()).toList();
    }
}
