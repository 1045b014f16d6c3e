package dev.plumb.e2e;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeApi.PatchType;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.controller.kube.Kubeconfig;
import dev.plumb.sandbox.cluster.ClusterKind;
import dev.plumb.sandbox.cluster.ControlPlane;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster as a person with kubectl sees it. A kind is written {@code Deployment}, or {@code Widget.example.com}. */
public final class LabCluster implements AutoCloseable {
    /** The field manager of everything that tests write. */
    public static final WriteOptions SOMEONE = WriteOptions.by("someone");

    private static final List<String> GROUPS = List.of(
            "",
            "apps",
            "argoproj.io",
            "batch",
            "apps.labhub.io",
            "apiextensions.k8s.io",
            "rbac.authorization.k8s.io",
            "networking.k8s.io",
            "coordination.k8s.io",
            "policy",
            "autoscaling");

    private final ControlPlane plane;
    private final KubeClient kube;
    private final Map<String, ApiType> types = new ConcurrentHashMap<>();

    public LabCluster(ControlPlane plane) {
        this.plane = plane;
        this.kube = KubeClient.connect(Kubeconfig.load(plane.kubeconfig(), ""));
    }

    static LabCluster whole(Path folder) {
        var prepared = new AtomicReference<LabCluster>();
        ClusterKind.chosen().start(folder, plane -> prepared.set(new LabCluster(plane).withCrds()));
        return prepared.get();
    }

    public static LabCluster apiServerOnly(Path folder) {
        return new LabCluster(ClusterKind.chosen().startApiServerOnly(folder));
    }

    public ControlPlane plane() {
        return plane;
    }

    public KubeClient kube() {
        return kube;
    }

    public Path kubeconfig() {
        return plane.kubeconfig();
    }

    /** Installs manifests/crds, and waits until they are served. */
    @CanIgnoreReturnValue
    public LabCluster withCrds() {
        installCrds(Doc.readAll(Lab.home().resolve("manifests/crds")).stream()
                .filter(doc -> doc.kind().equals("CustomResourceDefinition"))
                .toList());
        return this;
    }

    /** Applies CRDs, and waits until they are served. */
    public void installCrds(List<Doc> crds) {
        crds.forEach(this::apply);
        for (Doc crd : crds) {
            var kind = new GroupKind(crd.text("spec.group"), crd.text("spec.names.kind"));
            // Versions appear one by one, and the client keeps the one that it first finds preferred.
            for (JsonNode version : Json.at(crd.get(), "spec", "versions")) {
                if (version.path("served").asBoolean()) {
                    String name = Json.text(version, "name");
                    Wait.until(kind + " to be served at " + name, () -> isServed(kind, name));
                }
            }
        }
    }

    private boolean isServed(GroupKind kind, String version) {
        return kube.findType(kind, version).isPresent()
                && kube.read("/apis").findValuesAsString("groupVersion").contains(kind.group() + "/" + version);
    }

    public ApiType type(String kind) {
        return types.computeIfAbsent(kind, key -> {
            String[] parts = key.split("\\.", 2);
            return (parts.length == 2 ? Stream.of(parts[1]) : GROUPS.stream())
                    .flatMap(group -> kube.findType(new GroupKind(group, parts[0]), "").stream())
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("the cluster does not serve " + key));
        });
    }

    public ApiType typeOf(Doc object) {
        String apiVersion = object.text("apiVersion");
        int slash = apiVersion.indexOf('/');
        return kube.findType(
                        new GroupKind(slash < 0 ? "" : apiVersion.substring(0, slash), object.kind()),
                        apiVersion.substring(slash + 1))
                .orElseThrow(
                        () -> new AssertionError("the cluster does not serve " + apiVersion + " " + object.kind()));
    }

    /** The object, or a missing node. */
    public JsonNode get(String kind, String namespace, String name) {
        return kube.get(type(kind), new ObjectName(namespace, name))
                .map(JsonNode.class::cast)
                .orElse(MissingNode.getInstance());
    }

    public List<ObjectNode> list(String kind, String namespace) {
        return kube.list(type(kind), Selection.in(namespace));
    }

    @CanIgnoreReturnValue
    public ObjectNode apply(Doc object) {
        return kube.apply(typeOf(object), object.get(), SOMEONE);
    }

    /** Sends a merge patch, given as YAML or as a tree. */
    @CanIgnoreReturnValue
    public ObjectNode patch(String kind, String namespace, String name, Object patch) {
        return patch(kind, namespace, name, patch, SOMEONE);
    }

    @CanIgnoreReturnValue
    public ObjectNode patch(String kind, String namespace, String name, Object patch, WriteOptions options) {
        return kube.patch(type(kind), new ObjectName(namespace, name), PatchType.MERGE, Doc.patch(patch), options);
    }

    public void delete(String kind, String namespace, String name) {
        kube.delete(type(kind), new ObjectName(namespace, name), DeleteOptions.ofUid(""));
    }

    public void namespace(String name) {
        apply(Docs.resource("v1", "Namespace", name));
    }

    /** The Secret that registers this cluster under a name. */
    public Doc secret(String name) {
        JsonNode kubeconfig = Doc.readAll(kubeconfig()).get(0).get();
        JsonNode user = Doc.dig(kubeconfig, "users.0.user");
        ObjectNode config = Json.object().put("bearerToken", Json.text(user, "token"));
        config.putObject("tlsClientConfig")
                .put("caData", Json.text(Doc.dig(kubeconfig, "clusters.0.cluster"), "certificate-authority-data"))
                .put("certData", Json.text(user, "client-certificate-data"))
                .put("keyData", Json.text(user, "client-key-data"));
        return Docs.argoSecret(
                name, "cluster", Map.of("name", name, "server", plane.server(), "config", Json.compact(config)));
    }

    /** Runs the real kubectl, and returns what it printed. Fails where it does. */
    @CanIgnoreReturnValue
    public String kubectl(String... arguments) {
        var command = new ArrayList<>(List.of(
                Programs.find(Program.KUBECTL).toString(),
                "--kubeconfig",
                kubeconfig().toString(),
                "--cache-dir",
                kubeconfig().resolveSibling("kubectl-cache").toString()));
        command.addAll(List.of(arguments));
        return Ran.process(command, Map.of()).succeeded().out();
    }

    @Override
    public void close() {
        kube.close();
        plane.close();
    }
}
