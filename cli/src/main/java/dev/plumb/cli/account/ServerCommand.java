package dev.plumb.cli.account;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.rest.RestClient;
import dev.plumb.cli.rest.Route;
import dev.plumb.cli.rest.ServerOptions;
import dev.plumb.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that only a server can answer. */
abstract class ServerCommand implements Callable<Integer> {
    final Terminal terminal;

    @Mixin
    ServerOptions server;

    @Mixin
    OutputOption output;

    ServerCommand(Terminal terminal) {
        this.terminal = terminal;
        this.server = new ServerOptions(terminal);
        this.output = new OutputOption(terminal);
    }

    /** Returns the exit code. */
    abstract int run(RestClient rest);

    @Override
    public Integer call() {
        try (RestClient rest = server.required()) {
            return run(rest);
        }
    }

    /** The account that was named, or else the user's own. */
    static String accountName(RestClient rest, String given) {
        String name = given.isEmpty() ? Json.text(rest.get(Route.api("session", "userinfo")), "username") : given;
        if (name.isEmpty()) {
            throw new ProblemException(
                    Reason.UNAUTHENTICATED,
                    "the session has ended",
                    "Run: plumb login " + rest.login().server());
        }
        return name;
    }
}
