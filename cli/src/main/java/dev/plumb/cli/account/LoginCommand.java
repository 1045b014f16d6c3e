package dev.plumb.cli.account;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.rest.Login;
import dev.plumb.cli.rest.RestClient;
import dev.plumb.cli.rest.Route;
import dev.plumb.cli.rest.ServerOptions;
import dev.plumb.cli.rest.SingleSignOn;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Prompts;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "login", description = "Sign in to a server. Commands then go through it, and need no kubeconfig.")
final class LoginCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ServerOptions server;

    @Parameters(paramLabel = "SERVER", description = "HOST[:PORT], or a URL.")
    String address = "";

    @Option(names = "--username", paramLabel = "NAME", description = "A local account.")
    String username = "";

    @Option(
            names = "--password",
            paramLabel = "TEXT",
            description = "Its password; - reads it from standard input. Default: ask.")
    String password = "";

    @Option(names = "--sso", description = "Sign in with the server's identity provider, in a browser.")
    boolean sso;

    @Option(
            names = "--sso-port",
            paramLabel = "PORT",
            description = "The port on localhost that the browser returns to. Default: 8085.")
    int ssoPort = 8085;

    @Option(
            names = "--sso-launch-browser",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "With false, only print the address.")
    boolean launchesBrowser = true;

    LoginCommand(Terminal terminal) {
        this.terminal = terminal;
        this.server = new ServerOptions(terminal);
    }

    @Override
    public Integer call() {
        Login anonymous = server.anonymous(address);
        Login login = sso ? withProvider(anonymous) : withPassword(anonymous);
        try (var rest = new RestClient(login)) {
            ObjectNode user = rest.get(Route.api("session", "userinfo"));
            if (!Json.flag(user, "loggedIn")) {
                throw new ProblemException(
                        Reason.UNAUTHENTICATED,
                        login.server() + " does not accept the token",
                        "Check the issuer and audiences in its oidc.config.");
            }
            login.save(terminal);
            terminal.out()
                    .println(Style.harmless("Logged in to " + login.server() + " as " + Json.text(user, "username")));
            return Exit.OK;
        }
    }

    private Login withPassword(Login anonymous) {
        try (var rest = new RestClient(anonymous)) {
            // A wrong address or certificate shows before anyone types a password.
            rest.get(Route.api("settings"));
            ObjectNode credentials = Json.object()
                    .put("username", Prompts.text(terminal, username, "Username", "--username"))
                    .put("password", Prompts.secret(terminal, password, "Password", "--password"));
            return anonymous.with(Json.text(rest.post(Route.api("session"), credentials), "token"), "");
        }
    }

    private Login withProvider(Login anonymous) {
        try (var provider = new SingleSignOn(anonymous)) {
            return provider.signIn(ssoPort, url -> {
                terminal.err().println("Sign in at " + url);
                if (launchesBrowser) {
                    launchBrowser(url);
                }
            });
        }
    }

    private void launchBrowser(String url) {
        String opener = System.getProperty("os.name", "").startsWith("Mac") ? "open" : "xdg-open";
        try {
            new ProcessBuilder(opener, url)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            terminal.err().println("No browser could be started, so open that address yourself.");
        }
    }
}
