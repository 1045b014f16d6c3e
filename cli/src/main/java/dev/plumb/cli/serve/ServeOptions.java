package dev.plumb.cli.serve;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one process runs.
 *
 * @param kubeconfig null to find one as kubectl does, or use the Pod's service account
 * @param port of the API server; 0 picks a free one, as it does for the other ports
 * @param repoServer HOST:PORT of a repo-server in another process, or ""
 * @param repoServerKey the file with the secret that it and its clients share; null for one in the user's settings
 * @param localRoots the only folders under which file:// and local repositories may be read
 * @param programs finds helm, kustomize and jsonnet by name
 */
public record ServeOptions(
        @Nullable Path kubeconfig,
        String context,
        String namespace,
        String address,
        int port,
        int metricsPort,
        int repoPort,
        boolean insecure,
        Path workDir,
        Set<Component> components,
        String repoServer,
        @Nullable Path repoServerKey,
        List<Path> localRoots,
        Function<String, Optional<Path>> programs) {

    /** Every component, on free loopback ports and without TLS. */
    public static ServeOptions local(
            Path kubeconfig, String namespace, Path workDir, Function<String, Optional<Path>> programs) {
        return new ServeOptions(
                kubeconfig,
                "",
                namespace,
                "127.0.0.1",
                0,
                0,
                0,
                true,
                workDir,
                EnumSet.allOf(Component.class),
                "",
                null,
                List.of(),
                programs);
    }

    public ServeOptions running(Set<Component> only) {
        return new ServeOptions(
                kubeconfig,
                context,
                namespace,
                address,
                port,
                metricsPort,
                repoPort,
                insecure,
                workDir,
                only,
                repoServer,
                repoServerKey,
                localRoots,
                programs);
    }

    public boolean runs(Component component) {
        return components.contains(component);
    }
}
