package dev.plumb.e2e;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.controller.kube.KubeClient;
import dev.plumb.sandbox.git.GitFile;
import dev.plumb.sandbox.git.GitRepo;
import dev.plumb.sandbox.process.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one test works with. Its namespace, its repository and its first Application all have the scene's name. */
public final class Scene implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scene.class);

    private final String name;
    private final LabEngine engine;
    private final GitRepo repo;
    private final Path folder;
    private final Set<String> apps = ConcurrentHashMap.newKeySet();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    Scene(String name, LabEngine engine, GitRepo repo, Path folder) {
        this.name = name;
        this.engine = engine;
        this.repo = repo;
        this.folder = folder;
        cluster().namespace(name);
    }

    /** A scene with a control namespace of its own, for changing settings. Its {@link #engine} is not started yet. */
    public Scene isolated() {
        return isolated(cluster());
    }

    /** The same on another cluster, such as {@code ownCluster().withCrds()}. */
    public Scene isolated(LabCluster cluster) {
        String other = Lab.shared().uniqueName(name);
        Path home = folder.resolve(other);
        var own = new LabEngine(cluster, other + "-cd", home.resolve("engine"));
        var scene = closeLater(new Scene(other, own, Lab.shared().git().repo(other), home));
        closeLater(own);
        return scene;
    }

    /** A bare API server that this test may stop. It takes seconds to start: prefer {@link Lab#secondCluster}. */
    public LabCluster ownCluster() {
        return closeLater(LabCluster.apiServerOnly(folder.resolve(Lab.shared().uniqueName("cluster"))));
    }

    /** The same with controllers, a node and Plumb's CRDs. */
    public LabCluster ownWholeCluster() {
        return closeLater(LabCluster.whole(folder.resolve(Lab.shared().uniqueName("cluster"))));
    }

    /** Closes something when the test ends. */
    @CanIgnoreReturnValue
    public synchronized <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    public String name() {
        return name;
    }

    public LabEngine engine() {
        return engine;
    }

    public String controlNamespace() {
        return engine.namespace();
    }

    public LabCluster cluster() {
        return engine.cluster();
    }

    public KubeClient kube() {
        return cluster().kube();
    }

    public GitRepo repo() {
        return repo;
    }

    /** One more repository. */
    public GitRepo repo(String suffix) {
        return Lab.shared().git().repo(name + "-" + suffix);
    }

    public Path folder() {
        return folder;
    }

    /** Writes text or a manifest into the scene's folder. */
    public Path file(String path, Object content) {
        return Folders.writePrivate(folder.resolve(path), content.toString());
    }

    /** The manifest of an automated Application for the root of the scene's repository. */
    public Doc application() {
        return application(".");
    }

    public Doc application(String path) {
        return Docs.application(name, repo.url(), path, name).in(controlNamespace());
    }

    /** Creates or changes an Application. It is deleted, without its resources, when the test ends. */
    @CanIgnoreReturnValue
    public AppProbe create(Doc application) {
        apps.add(application.name());
        install(application);
        return app(application.name());
    }

    /** Commits files, creates the Application, and waits until it has synced them. */
    @CanIgnoreReturnValue
    public AppProbe deploy(Map<String, ?> files) {
        return deploy(application(), files);
    }

    @CanIgnoreReturnValue
    public AppProbe deploy(Doc application, Map<String, ?> files) {
        String commit = repo.commit(files);
        return create(application).synced(commit);
    }

    /** The same, with each manifest in the file that {@link #files} names. */
    @CanIgnoreReturnValue
    public AppProbe deploy(Doc... manifests) {
        return deploy(files(manifests));
    }

    /** Commits files and refreshes the scene's Applications. Returns the commit. */
    @CanIgnoreReturnValue
    public String push(Map<String, ?> files) {
        String commit = repo.commit(files);
        apps.stream().map(this::app).filter(Probe::exists).forEach(AppProbe::refresh);
        return commit;
    }

    @CanIgnoreReturnValue
    public String push(Doc... manifests) {
        return push(files(manifests));
    }

    /** Pushes the removal of manifests that were committed without a file name. */
    @CanIgnoreReturnValue
    public String pushWithout(Doc... manifests) {
        return push(
                files(manifests).keySet().stream().collect(Collectors.toMap(path -> path, path -> GitFile.DELETED)));
    }

    /** Puts each manifest in a file such as {@code deployment-web.yaml}. */
    public static Map<String, Doc> files(Doc... manifests) {
        return Stream.of(manifests)
                .collect(Collectors.toMap(
                        doc -> doc.kind().toLowerCase(Locale.ROOT) + "-" + doc.name() + ".yaml", doc -> doc));
    }

    public AppProbe app() {
        return app(name);
    }

    public AppProbe app(String appName) {
        return new AppProbe(cluster(), controlNamespace(), appName);
    }

    /** An object in the scene's namespace, or a cluster-scoped one. */
    public Probe live(String kind, String objectName) {
        return new Probe(cluster(), kind, name, objectName);
    }

    /** An object in the control namespace. */
    public Probe control(String kind, String objectName) {
        return new Probe(cluster(), kind, controlNamespace(), objectName);
    }

    /** Applies an object by hand, in the scene's namespace unless it names another. */
    @CanIgnoreReturnValue
    public Probe apply(Doc object) {
        return apply(object, name);
    }

    /** Applies a project, ApplicationSet, Secret or the like in the control namespace. */
    @CanIgnoreReturnValue
    public Probe install(Doc object) {
        return apply(object, controlNamespace());
    }

    /** Sets keys in argocd-cm. */
    public void settings(Map<String, String> data) {
        settings("argocd-cm", data);
    }

    /** Sets keys in a ConfigMap of the control namespace, creating it if need be. */
    public void settings(String configMap, Map<String, String> data) {
        install(Docs.resource("v1", "ConfigMap", configMap).label("app.kubernetes.io/part-of", "argocd"));
        cluster().patch("ConfigMap", controlNamespace(), configMap, Map.of("data", data), WriteOptions.by("settings"));
    }

    /** The resourceVersion of each object of some kinds in the scene's namespace. */
    public Map<String, String> versions(String... kinds) {
        return Stream.of(kinds)
                .flatMap(kind -> cluster().list(kind, name).stream())
                .collect(Collectors.toMap(
                        object -> Json.text(object, "kind") + "/"
                                + ObjectName.of(object).name(),
                        object -> Json.text(object, "metadata", "resourceVersion")));
    }

    /** Runs the plumb command in this JVM, with the scene's cluster and control namespace, and a home of its own. */
    public Ran cli(Object... arguments) {
        return Ran.plumb(
                environment(), Stream.of(arguments).map(String::valueOf).toList());
    }

    /** The environment of {@link #cli}. */
    public synchronized Map<String, String> environment() {
        String kubeconfig = Doc.readAll(cluster().kubeconfig())
                .get(0)
                .set("contexts.0.context.namespace", controlNamespace())
                .toString();
        Path file = folder.resolve("kubeconfig");
        return Map.of(
                "KUBECONFIG",
                (Files.exists(file) ? file : Folders.writePrivate(file, kubeconfig)).toString(),
                "PLUMB_NAMESPACE",
                controlNamespace(),
                "HOME",
                Folders.create(folder.resolve("home")).toString(),
                "PATH",
                LabEngine.pathWithRenderers());
    }

    @Override
    public synchronized void close() {
        closeAll(opened);
        for (String app : apps) {
            try {
                app(app).set("metadata.finalizers", null);
                app(app).delete();
            } catch (KubeException e) {
                LOG.debug("Application {} is gone already, or its cluster is", app, e);
            }
        }
    }

    static void closeAll(Deque<AutoCloseable> resources) {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (Exception e) {
                LOG.warn("Could not clean up after a test", e);
            }
        }
    }

    private Probe apply(Doc object, String defaultNamespace) {
        ApiType type = cluster().typeOf(object);
        Doc placed =
                type.namespaced() && object.text("metadata.namespace").isEmpty() ? object.in(defaultNamespace) : object;
        cluster().apply(placed);
        return new Probe(
                cluster(),
                type.group().isEmpty() ? type.kind() : type.kind() + "." + type.group(),
                placed.text("metadata.namespace"),
                object.name());
    }
}
