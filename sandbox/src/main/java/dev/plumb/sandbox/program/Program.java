package dev.plumb.sandbox.program;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An outside program that the demo or the tests run, with the version that is installed where it is missing. */
public enum Program {
    ETCD("etcd", "etcd", "3.4.16"),
    KUBE_APISERVER("kube-apiserver", "kubernetes-server", "1.34.3"),
    KUBE_CONTROLLER_MANAGER("kube-controller-manager", "kubernetes-server", "1.34.3"),
    KUBECTL("kubectl", "kubernetes-client", "1.34.3"),
    HELM("helm", "kubernetes-helm", "3.19.0"),
    HELM_4("helm", "kubernetes-helm", "4.2.0"),
    KUSTOMIZE("kustomize", "kustomize", "5.8.1"),
    // conda-forge's package of this name holds only the Python binding.
    JSONNET("jsonnet", "", "0.20.0"),
    SOPS("sops", "go-sops", "3.13.1"),
    AGE_KEYGEN("age-keygen", "age", "1.3.1"),
    GITEA("gitea", "gitea", "1.25.5"),
    ARGOCD("argocd", "argocd-cli", "3.4.3"),
    REDIS_SERVER("redis-server", "redis-server", "8.8.0"),
    GRPCURL("grpcurl", "grpcurl", "1.9.3"),
    PROMETHEUS("prometheus", "prometheus", "2.34.0"),
    FIREFOX("firefox", "firefox", "157.0"),
    GECKODRIVER("geckodriver", "geckodriver", "0.37.1"),
    KUBE_SCHEDULER("kube-scheduler", "kubernetes-server", "1.34.3"),
    KUBELET("kubelet", "kubernetes-server", "1.34.3"),
    KUBE_PROXY("kube-proxy", "kubernetes-server", "1.34.3"),
    COREDNS("coredns", "coredns", "1.8.4"),
    TRAEFIK("traefik", "traefik", "3.7.1");

    private final String command;
    private final String condaPackage;
    private final String version;

    Program(String command, String condaPackage, String version) {
        this.command = command;
        this.condaPackage = condaPackage;
        this.version = version;
    }

    /** The program that a command's name stands for. */
    public static Optional<Program> named(String command) {
        return Stream.of(values())
                .filter(program -> program.command.equals(command))
                .findFirst();
    }

    public String command() {
        return command;
    }

    public String version() {
        return version;
    }

    /** Whether conda-forge builds it. Otherwise Debian has a package, named as the command, that needs no other. */
    boolean isOnCondaForge() {
        return !condaPackage.isEmpty();
    }

    String condaPackage() {
        return condaPackage;
    }

    String condaSpec() {
        return condaPackage + "=" + version;
    }

    /** Packages that it needs and that its own does not declare. A server has none of a desktop's libraries or fonts. */
    List<String> condaCompanions() {
        return this == FIREFOX ? List.of("gtk3", "alsa-lib", "dbus") : List.of();
    }
}
