package dev.plumb.cli.account;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.cli.rest.Login;
import dev.plumb.cli.rest.RestClient;
import dev.plumb.cli.rest.Route;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "logout", description = "End the session and forget it. Commands then use the kubeconfig again.")
final class LogoutCommand implements Callable<Integer> {
    private final Terminal terminal;

    LogoutCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Optional<Login> saved = Login.saved(terminal);
        if (saved.isEmpty()) {
            terminal.out().println("Not logged in");
            return Exit.OK;
        }
        Login.forget(terminal);
        try (var rest = new RestClient(saved.get())) {
            rest.visit(new Route("/auth/logout", List.of()));
        } catch (ProblemException e) {
            terminal.warn("the token stays valid until it expires, since it could not be revoked: "
                    + e.problem().message());
        }
        terminal.out().println("Logged out of " + saved.get().server());
        return Exit.OK;
    }
}
