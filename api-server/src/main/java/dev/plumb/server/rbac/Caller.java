package dev.plumb.server.rbac;

import dev.plumb.api.json.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Whoever makes a request.
 *
 * @param subject the name that policies know them by
 * @param claims of their token, verified
 * @param token kept so that a stream can check it again
 */
public record Caller(Kind kind, String subject, JsonNode claims, String token) {
    public static final Caller ANONYMOUS = new Caller(Kind.ANONYMOUS, "", MissingNode.getInstance(), "");

    public enum Kind {
        ANONYMOUS,
        /** A local account that gave its password. */
        LOGIN,
        API_KEY,
        PROJECT_TOKEN,
        SINGLE_SIGN_ON
    }

    public boolean isSignedIn() {
        return kind != Kind.ANONYMOUS;
    }

    public boolean isLocalAccount() {
        return kind == Kind.LOGIN || kind == Kind.API_KEY;
    }

    public boolean isAccount(String name) {
        return isLocalAccount() && subject.equals(name);
    }

    /** The name to show and to record. */
    public String username() {
        String email = kind == Kind.SINGLE_SIGN_ON ? Json.text(claims, "email") : "";
        return email.isEmpty() ? subject : email;
    }

    /** Every value of these claims, each of which may be one text or a list. */
    List<String> valuesOf(List<String> claimNames) {
        return claimNames.stream()
                .map(claims::path)
                .flatMap(claim -> claim.isArray() ? claim.valueStream() : Stream.of(claim))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .toList();
    }

    @Override
    public String toString() {
        return isSignedIn() ? username() : "anonymous";
    }
}
