package dev.plumb.cli.account;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.option.DurationConverter;
import dev.plumb.cli.rest.Login;
import dev.plumb.cli.rest.RestClient;
import dev.plumb.cli.rest.Route;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Fields;
import dev.plumb.cli.terminal.Prompts;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "account",
        description = "Manage the accounts of the server that you are logged in to.",
        subcommands = {
            AccountCommands.UserInfo.class,
            AccountCommands.ListAll.class,
            AccountCommands.Get.class,
            AccountCommands.CanI.class,
            AccountCommands.UpdatePassword.class,
            AccountCommands.GenerateToken.class,
            AccountCommands.DeleteToken.class
        })
final class AccountCommands {
    private record Account(String name, boolean enabled, List<String> capabilities, List<Token> tokens) {}

    private record Token(String id, long issuedAt, long expiresAt) {}

    @Command(name = "get-user-info", description = "Show who you are logged in as.")
    static final class UserInfo extends ServerCommand {
        UserInfo(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(RestClient rest) {
            ObjectNode user = rest.get(Route.api("session", "userinfo"));
            output.print(user, () -> new Fields(terminal)
                    .add("Server", rest.login().server())
                    .add("Logged In", Json.flag(user, "loggedIn"))
                    .add("Username", Json.text(user, "username"))
                    .add("Issuer", Json.text(user, "iss"))
                    .add("Groups", String.join(", ", Binder.readList(user.path("groups"), String.class))));
            return Exit.OK;
        }
    }

    @Command(name = "list", description = "List local accounts.")
    static final class ListAll extends ServerCommand {
        ListAll(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(RestClient rest) {
            JsonNode accounts = Binder.tree(rest.items(Route.api("account")));
            Table table = new Table("NAME", "ENABLED", "CAPABILITIES");
            Binder.readList(accounts, Account.class)
                    .forEach(one -> table.row(one.name(), one.enabled(), String.join(", ", one.capabilities())));
            output.print(accounts, () -> table.print(terminal));
            return Exit.OK;
        }
    }

    @Command(name = "get", description = "Show a local account and its tokens.")
    static final class Get extends ServerCommand {
        @Option(
                names = {"-a", "--account"},
                paramLabel = "NAME",
                description = "The account. Default: your own.")
        String name = "";

        Get(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(RestClient rest) {
            ObjectNode found = rest.get(Route.api("account", accountName(rest, name)));
            output.print(found, () -> print(Binder.read(found, Account.class)));
            return Exit.OK;
        }

        private void print(Account account) {
            new Fields(terminal)
                    .add("Name", account.name())
                    .add("Enabled", account.enabled())
                    .add("Capabilities", String.join(", ", account.capabilities()));
            Table table = new Table("TOKEN", "ISSUED", "EXPIRES");
            account.tokens()
                    .forEach(token -> table.row(
                            token.id(),
                            Instant.ofEpochSecond(token.issuedAt()),
                            token.expiresAt() == 0 ? "never" : Instant.ofEpochSecond(token.expiresAt())));
            if (!table.isEmpty()) {
                terminal.out().println();
                table.print(terminal);
            }
        }
    }

    @Command(name = "can-i", description = "Print yes or no: whether you may do something.")
    static final class CanI extends ServerCommand {
        @Parameters(index = "0", paramLabel = "ACTION", description = "Such as get or sync.")
        String action = "";

        @Parameters(index = "1", paramLabel = "RESOURCE", description = "Such as applications.")
        String resource = "";

        @Parameters(index = "2", paramLabel = "OBJECT", description = "Such as PROJECT/NAME.")
        String object = "";

        CanI(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(RestClient rest) {
            ObjectNode answer = rest.get(Route.api("account", "can-i", resource, action, object));
            output.print(answer, () -> terminal.out().println(Style.harmless(Json.text(answer, "value"))));
            return Exit.OK;
        }
    }

    @Command(name = "update-password", description = "Change the password of a local account.")
    static final class UpdatePassword extends ServerCommand {
        @Option(
                names = {"-a", "--account"},
                paramLabel = "NAME",
                description = "The account. Default: your own.")
        String name = "";

        @Option(
                names = "--current-password",
                paramLabel = "TEXT",
                description = "Your own; - reads it from standard input. Default: ask.")
        String current = "";

        @Option(names = "--new-password", paramLabel = "TEXT", description = "The new one, likewise.")
        String wanted = "";

        UpdatePassword(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(RestClient rest) {
            ObjectNode user = rest.get(Route.api("session", "userinfo"));
            String account = accountName(rest, name);
            boolean local = Json.text(user, "iss").equals("argocd");
            String own = local ? Prompts.secret(terminal, current, "Current password", "--current-password") : "";
            String password = Prompts.secret(terminal, wanted, "New password", "--new-password");
            if (wanted.isEmpty()
                    && !password.equals(Prompts.secret(terminal, "", "New password again", "--new-password"))) {
                throw new ProblemException(Reason.INVALID_INPUT, "the two passwords differ", "Try again.");
            }
            rest.send(
                    "PUT",
                    Route.api("account", "password"),
                    Json.object()
                            .put("name", account)
                            .put("currentPassword", own)
                            .put("newPassword", password));
            terminal.out().println("Password updated");
            // A new password ends every session of its account, this one too.
            if (local && account.equals(Json.text(user, "username"))) {
                Login.saved(terminal)
                        .filter(saved -> saved.token().equals(rest.login().token()))
                        .ifPresent(saved -> {
                            try (var anonymous = new RestClient(saved.with("", ""))) {
                                ObjectNode session = anonymous.post(
                                        Route.api("session"),
                                        Json.object().put("username", account).put("password", password));
                                saved.with(Json.text(session, "token"), "").save(terminal);
                            }
                        });
            }
            return Exit.OK;
        }
    }

    @Command(name = "generate-token", description = "Print a new API key of an account that has the apiKey capability.")
    static final class GenerateToken extends ServerCommand {
        @Option(
                names = {"-a", "--account"},
                paramLabel = "NAME",
                description = "The account. Default: your own.")
        String name = "";

        @Option(
                names = {"-e", "--expires-in"},
                paramLabel = "TIME",
                converter = DurationConverter.class,
                description = "How long it lasts, such as 720h. Default: for ever.")
        Duration lifetime = Duration.ZERO;

        @Option(names = "--id", paramLabel = "ID", description = "What to call it. Default: a random id.")
        String id = "";

        GenerateToken(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(RestClient rest) {
            // Rounded up, since 0 means for ever.
            long seconds = lifetime.plusSeconds(1).minusNanos(1).toSeconds();
            ObjectNode reply = rest.post(
                    Route.api("account", accountName(rest, name), "token"),
                    Json.object().put("id", id).put("expiresIn", seconds));
            output.print(reply, () -> terminal.out().println(Json.text(reply, "token")));
            return Exit.OK;
        }
    }

    @Command(name = "delete-token", description = "Revoke an API key.")
    static final class DeleteToken extends ServerCommand {
        @Option(
                names = {"-a", "--account"},
                paramLabel = "NAME",
                description = "The account. Default: your own.")
        String name = "";

        @Parameters(paramLabel = "ID", description = "The key's id.")
        String id = "";

        DeleteToken(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(RestClient rest) {
            rest.delete(Route.api("account", accountName(rest, name), "token", id));
            terminal.out().println("Token " + id + " deleted");
            return Exit.OK;
        }
    }
}
