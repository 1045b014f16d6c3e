package dev.plumb.cli.registry;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.repository.Repository;
import dev.plumb.cli.backend.Backend;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Saving;
import dev.plumb.cli.option.InputFiles;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Prompts;
import dev.plumb.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        abbreviateSynopsis = true,
        description = "Check that a repository can be read, and store its credentials.")
final class RepoAddCommand implements Callable<Integer> {
    enum Type {
        GIT,
        HELM,
        OCI
    }

    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Parameters(paramLabel = "URL", description = "The repository.")
    String url = "";

    @Option(names = "--type", paramLabel = "TYPE", description = "git (the default), helm or oci.")
    Type type = Type.GIT;

    @Option(names = "--name", paramLabel = "NAME", description = "A name for it, which charts may use as @NAME.")
    String name = "";

    @Option(names = "--project", paramLabel = "NAME", description = "The only project that may use it.")
    String project = "";

    @Option(
            names = "--username",
            paramLabel = "NAME",
            description = "The user. On a terminal, the password is then asked for.")
    String username = "";

    @Option(
            names = "--password",
            paramLabel = "TEXT",
            description = "The password or token; - reads it from standard input.")
    String password = "";

    @Option(names = "--bearer-token", paramLabel = "TOKEN", description = "A token to send as a bearer token.")
    String bearerToken = "";

    @Option(names = "--ssh-private-key-path", paramLabel = "FILE", description = "An SSH key.")
    @Nullable
    Path sshKey;

    @Option(names = "--tls-client-cert-path", paramLabel = "FILE", description = "A client certificate, in PEM.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-client-cert-key-path", paramLabel = "FILE", description = "Its key, in PEM.")
    @Nullable
    Path certificateKey;

    @Option(names = "--github-app-id", paramLabel = "ID", description = "A GitHub App to sign in as.")
    @Nullable
    Long appId;

    @Option(names = "--github-app-installation-id", paramLabel = "ID", description = "Its installation.")
    @Nullable
    Long installationId;

    @Option(names = "--github-app-private-key-path", paramLabel = "FILE", description = "Its key.")
    @Nullable
    Path appKey;

    @Option(
            names = "--github-app-enterprise-base-url",
            paramLabel = "URL",
            description = "The API of a GitHub Enterprise server.")
    String enterpriseUrl = "";

    @Option(
            names = {"--insecure-skip-server-verification", "--insecure-ignore-host-key"},
            description = "Check neither its certificate nor its host key.")
    boolean unverified;

    @Option(names = "--enable-oci", description = "The Helm repository is an OCI registry.")
    boolean oci;

    @Option(names = "--insecure-oci-force-http", description = "Reach the registry without TLS.")
    boolean plainOci;

    @Option(names = "--force-http-basic-auth", description = "Send the password without being challenged.")
    boolean basicAuth;

    @Option(names = "--proxy", paramLabel = "URL", description = "A proxy to reach it through.")
    String proxy = "";

    @Option(names = "--no-proxy", paramLabel = "HOSTS", description = "Hosts to reach without it.")
    String noProxy = "";

    @Option(names = "--upsert", description = "Change one that exists and differs.")
    boolean upsert;

    @Option(
            names = "--validate",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "With false, do not try it from this machine. A server always tries it.")
    boolean validate = true;

    RepoAddCommand(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
    }

    @Override
    public Integer call() {
        Repository repository = repository();
        try (Backend open = backend.open()) {
            open.registry().addRepository(repository, new Saving(upsert, validate));
            terminal.out().println("Repository " + RepoUrls.display(url) + " added");
            return Exit.OK;
        }
    }

    private Repository repository() {
        if ((certificate == null) != (certificateKey == null)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "a client certificate needs its key",
                    "Give both --tls-client-cert-path and --tls-client-cert-key-path.");
        }
        if (sshKey != null && !RepoUrls.isSsh(url)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "an SSH key is of no use for " + RepoUrls.display(url),
                    "Give the repository's SSH URL.");
        }
        boolean asks = password.isEmpty() && !username.isEmpty() && terminal.console() != null;
        return Repository.anonymous(url)
                .with("type", type.name().toLowerCase(Locale.ROOT))
                .with("name", name)
                .with("project", project)
                .with("username", username)
                .with(
                        "password",
                        asks || !password.isEmpty() ? Prompts.secret(terminal, password, "Password", "--password") : "")
                .with("bearerToken", bearerToken)
                .with("sshPrivateKey", text(sshKey))
                .with("tlsClientCertData", text(certificate))
                .with("tlsClientCertKey", text(certificateKey))
                .with("githubAppID", Objects.toString(appId, ""))
                .with("githubAppInstallationID", Objects.toString(installationId, ""))
                .with("githubAppPrivateKey", text(appKey))
                .with("githubAppEnterpriseBaseUrl", enterpriseUrl)
                .with("insecure", unverified ? "true" : "")
                .with("enableOCI", oci ? "true" : "")
                .with("insecureOCIForceHttp", plainOci ? "true" : "")
                .with("forceHttpBasicAuth", basicAuth ? "true" : "")
                .with("proxy", proxy)
                .with("noProxy", noProxy);
    }

    private static String text(@Nullable Path file) {
        return file == null ? "" : InputFiles.text(file);
    }
}
