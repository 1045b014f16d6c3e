package dev.plumb.cli.serve;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.repo.remote.RemoteSource;
import dev.plumb.repo.remote.SharedKey;
import dev.plumb.repo.remote.SourceServer;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins a repo-server to the components that run in other processes. */
final class RepoServerLink {
    private static final Pattern ADDRESS = Pattern.compile("(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");
    private static final int USUAL_PORT = 8081;

    private RepoServerLink() {}

    /** Serves a source on the repo-server's port. It needs no cluster. */
    static SourceServer serve(ManifestSource source, ServeOptions options, @Nullable Path keyFile) {
        return SourceServer.start(source, options.address(), options.repoPort(), key(keyFile));
    }

    /** The source at {@code --repo-server}. It need not be up yet. */
    static RemoteSource connect(ServeOptions options, @Nullable Path keyFile) {
        Matcher address = ADDRESS.matcher(options.repoServer());
        int port = !address.matches() ? 0 : address.group(3) == null ? USUAL_PORT : Integer.parseInt(address.group(3));
        if (port < 1 || port > 65_535) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "--repo-server '" + options.repoServer() + "' is not an address",
                    "Give it as HOST:PORT, such as plumb-repo-server:8081.");
        }
        return new RemoteSource(requireNonNullElse(address.group(1), address.group(2)), port, key(keyFile));
    }

    /** With no file named, the processes of one user on one machine share a key that the first of them makes. */
    private static SharedKey key(@Nullable Path file) {
        return file == null
                ? SharedKey.readOrCreate(Terminal.ofProcess().configFolder().resolve("repo-server.key"))
                : SharedKey.read(file);
    }
}
