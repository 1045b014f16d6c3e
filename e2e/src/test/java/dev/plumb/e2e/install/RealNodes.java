package dev.plumb.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.Lab;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.cluster.ControlPlane;
import dev.plumb.sandbox.git.GitRepo;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Folders;
import dev.plumb.sandbox.process.Ports;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cluster of src/test/image/nodes, whose Pods really run. Its logs stay in target/nodes. */
final class RealNodes implements ControlPlane {
    private static final String NETWORK = "10.250.0";

    private final Path folder = Lab.home().resolve("e2e/target/nodes");
    private final int apiPort = Ports.free();
    private final int ingressPort = Ports.free();
    private final Child script;

    RealNodes() {
        BuiltImage.requirePrograms(
                "Debian's containerd, runc, containernetworking-plugins, iproute2, iptables, openssl and socat",
                "containerd",
                "runc",
                "/usr/lib/cni/bridge",
                "ip",
                "iptables",
                "openssl",
                "socat");
        assertThat(Path.of("/sys/fs/cgroup/memory"))
                .as("The memory hierarchy of cgroup v1. The nodes' script does not know v2")
                .isDirectory();
        Path images = BuiltImage.archives();
        Folders.delete(folder);
        Map<String, String> environment = Map.of(
                "PATH", searchPath(),
                "IMAGES", images.toString(),
                "NETWORK", NETWORK,
                "API_PORT", Integer.toString(apiPort),
                "INGRESS_PORT", Integer.toString(ingressPort),
                "GIT_PORT",
                        Integer.toString(URI.create(Lab.shared().git().url()).getPort()));
        List<String> command =
                List.of(Lab.home().resolve("e2e/src/test/image/nodes").toString());
        script = Child.start("nodes", folder, command, environment)
                .awaitReady(() -> Files.exists(kubeconfig()), Duration.ofMinutes(10));
    }

    /** The URL at which Pods find one of the lab's repositories. */
    static String urlOf(GitRepo repo) {
        return repo.url().replace(Ports.LOOPBACK, NETWORK + ".1");
    }

    /** Where the Ingress controller serves TLS, for Ingresses whose host is localhost. */
    String ingress() {
        return "localhost:" + ingressPort;
    }

    /** Takes a node off the network until the result is closed. Its Pods run on, and their peers hear nothing. */
    Closeable unplug(String node) throws IOException {
        Path links = folder.resolve("links");
        Files.writeString(links, "link set " + node + " down\n");
        return () -> Files.writeString(links, "link set " + node + " up\n");
    }

    Path folder() {
        return folder;
    }

    @Override
    public Path kubeconfig() {
        return folder.resolve("kubeconfig");
    }

    @Override
    public String server() {
        return "https://localhost:" + apiPort;
    }

    @Override
    public void stopApiServer() {
        throw new UnsupportedOperationException("This API server runs as long as its nodes. Use Scene.ownCluster.");
    }

    @Override
    public void startApiServer() {
        // It is never stopped, so it is running.
    }

    @Override
    public void close() {
        assertThat(script.terminate(Wait.LIMIT))
                .as("the cluster has ended, and removed its cgroups")
                .isTrue();
    }

    private static String searchPath() {
        return Stream.of(
                        Program.ETCD,
                        Program.KUBE_APISERVER,
                        Program.KUBE_CONTROLLER_MANAGER,
                        Program.KUBE_SCHEDULER,
                        Program.KUBELET,
                        Program.KUBE_PROXY,
                        Program.KUBECTL,
                        Program.COREDNS,
                        Program.TRAEFIK)
                .map(program -> Programs.find(program).getParent() + File.pathSeparator)
                .collect(Collectors.joining("", "", System.getenv("PATH")));
    }
}
