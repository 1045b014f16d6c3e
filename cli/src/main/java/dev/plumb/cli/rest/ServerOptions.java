package dev.plumb.cli.rest;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.option.InputFiles;
import dev.plumb.cli.option.KubeOptions;
import dev.plumb.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server to go through: the one named here or in the environment, else that of the saved login. */
public final class ServerOptions {
    private final Terminal terminal;

    @Option(
            names = "--server",
            paramLabel = "HOST",
            description = "Go through this Plumb server. Default: PLUMB_SERVER, else the login.")
    String server = "";

    @Option(
            names = "--auth-token",
            paramLabel = "TOKEN",
            description = "The token for it. Default: PLUMB_AUTH_TOKEN, else the login's.")
    String token = "";

    @Option(names = "--server-crt", paramLabel = "FILE", description = "Trust the certificates in this PEM file.")
    @Nullable
    Path certificates;

    @Option(names = "--insecure", description = "Do not check the server's certificate.")
    boolean insecure;

    @Option(names = "--plaintext", description = "Speak to the server without TLS.")
    boolean plaintext;

    @Option(names = "--core", description = "Use the kubeconfig, although logged in.")
    boolean core;

    public ServerOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Empty where there is no server, or the command line asks for a cluster. */
    public Optional<RestClient> client(KubeOptions kube) {
        if (core || kube.isGiven()) {
            refuse();
            return Optional.empty();
        }
        return login().map(RestClient::new);
    }

    /** For commands that only a server can answer. */
    public RestClient required() {
        return login().map(RestClient::new)
                .orElseThrow(
                        () -> new ProblemException(Reason.UNAUTHENTICATED, "not logged in", "Run: plumb login SERVER"));
    }

    /** Fails if the command line names a server or its token, since the command will not use one. */
    public void refuse() {
        if (!server.isEmpty() || !token.isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    (server.isEmpty() ? "--auth-token" : "--server")
                            + " cannot be combined with -f, --core, --kubeconfig or --context, which reach a cluster directly",
                    "Leave one of them out.");
        }
    }

    /** A login to this address, trusted as the options say, and as yet without a token. */
    public Login anonymous(String address) {
        String url = (address.contains("://") ? address : (plaintext ? "http://" : "https://") + address)
                .replaceAll("/+$", "");
        return new Login(url, insecure, pem(), "", "");
    }

    private Optional<Login> login() {
        String address = server.isEmpty() ? terminal.variable("PLUMB_SERVER") : server;
        String given = token.isEmpty() ? terminal.variable("PLUMB_AUTH_TOKEN") : token;
        // A saved token goes to its own server and no other.
        Optional<Login> saved = Login.saved(terminal)
                .filter(login ->
                        address.isEmpty() || anonymous(address).server().equals(login.server()));
        if (saved.isEmpty() && address.isEmpty() && !token.isEmpty()) {
            // The command would otherwise run with the rights of the kubeconfig, and not those of the token.
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "--auth-token is given, but no server to send it to",
                    "Add --server, or set PLUMB_SERVER.");
        }
        if (saved.isEmpty()) {
            return address.isEmpty()
                    ? Optional.empty()
                    : Optional.of(anonymous(address).with(given, ""));
        }
        Login login = given.isEmpty()
                ? SingleSignOn.renewed(saved.get(), terminal)
                : saved.get().with(given, "");
        return Optional.of(new Login(
                login.server(),
                insecure || login.insecure(),
                certificates == null ? login.certificates() : pem(),
                login.token(),
                login.refreshToken()));
    }

    private String pem() {
        return certificates == null ? "" : InputFiles.text(certificates);
    }
}
