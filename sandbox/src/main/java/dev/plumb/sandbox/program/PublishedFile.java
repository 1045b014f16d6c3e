package dev.plumb.sandbox.program;

import java.net.URI;
import java.util.Optional;

/**
 * A file that a program's makers publish.
 *
 * @param member the program's path inside the gzipped tar file, or "" where the file is the program itself
 */
record PublishedFile(URI file, URI checksums, String member) {
    private static final String GITHUB = "https://github.com/";

    /** The release of a program's pinned version, where its makers publish one with a checksum. */
    static Optional<PublishedFile> of(Program program, Platform platform) {
        String version = program.version();
        String target = platform.os() + "-" + platform.arch();
        boolean linux = platform.os().equals("linux");
        return switch (program) {
            case KUBECTL -> Optional.of(kubernetes(program, platform));
            case KUBE_APISERVER, KUBE_CONTROLLER_MANAGER, KUBE_SCHEDULER, KUBELET, KUBE_PROXY ->
                linux ? Optional.of(kubernetes(program, platform)) : Optional.empty();
            case ETCD -> {
                String name = "etcd-v" + version + "-" + target;
                yield linux
                        ? listed(
                                GITHUB + "etcd-io/etcd/releases/download/v" + version,
                                name + ".tar.gz",
                                "SHA256SUMS",
                                name + "/etcd")
                        : Optional.empty();
            }
            case HELM, HELM_4 -> {
                String name = "helm-v" + version + "-" + target + ".tar.gz";
                yield listed("https://get.helm.sh", name, name + ".sha256sum", target + "/helm");
            }
            case KUSTOMIZE ->
                listed(
                        GITHUB + "kubernetes-sigs/kustomize/releases/download/kustomize%2Fv" + version,
                        "kustomize_v" + version + "_" + target.replace('-', '_') + ".tar.gz",
                        "checksums.txt",
                        "kustomize");
            case ARGOCD ->
                listed(
                        GITHUB + "argoproj/argo-cd/releases/download/v" + version,
                        "argocd-" + target,
                        "cli_checksums.txt",
                        "");
            case JSONNET ->
                listed(
                        GITHUB + "google/go-jsonnet/releases/download/v" + version,
                        "go-jsonnet_" + version + (linux ? "_Linux_" : "_Darwin_")
                                + platform.arch().replace("amd64", "x86_64") + ".tar.gz",
                        "checksums.txt",
                        "jsonnet");
            case SOPS ->
                listed(
                        GITHUB + "getsops/sops/releases/download/v" + version,
                        "sops-v" + version + "." + platform.os() + "." + platform.arch(),
                        "sops-v" + version + ".checksums.txt",
                        "");
            case AGE_KEYGEN, GITEA, REDIS_SERVER, GRPCURL, PROMETHEUS, FIREFOX, GECKODRIVER, COREDNS, TRAEFIK ->
                Optional.empty();
        };
    }

    String fileName() {
        return file.getPath().substring(file.getPath().lastIndexOf('/') + 1);
    }

    private static PublishedFile kubernetes(Program program, Platform platform) {
        String file = String.join(
                "/",
                "https://dl.k8s.io/release/v" + program.version(),
                "bin",
                platform.os(),
                platform.arch(),
                program.command());
        return new PublishedFile(URI.create(file), URI.create(file + ".sha256"), "");
    }

    private static Optional<PublishedFile> listed(String folder, String file, String checksums, String member) {
        return Optional.of(
                new PublishedFile(URI.create(folder + "/" + file), URI.create(folder + "/" + checksums), member));
    }
}
