package dev.plumb.e2e;

import dev.plumb.sandbox.git.GitHost;
import dev.plumb.sandbox.process.Folders;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** One cluster, Git host and engine, which all tests in this JVM share. Each part starts when it is first used. */
public final class Lab {
    /** The control namespace of the shared engine. */
    public static final String NAMESPACE = "argocd";

    private static final int NAME_LENGTH = 20;
    private static final Lab SHARED = new Lab();

    private final Path folder = Folders.temporary("plumb-lab");
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
    private final AtomicInteger scenes = new AtomicInteger();
    private final Once<GitHost> git = new Once<>(() -> own(GitHost.start(folder.resolve("git"))));
    private final Once<LabCluster> cluster = new Once<>(() -> own(LabCluster.whole(folder.resolve("cluster"))));
    private final Once<LabCluster> second = new Once<>(() -> own(LabCluster.apiServerOnly(folder.resolve("second"))));
    private final Once<LabEngine> engine = new Once<>(() ->
            own(new LabEngine(cluster(), NAMESPACE, folder.resolve("engine"))).start());

    private Lab() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "lab-cleanup"));
    }

    public static Lab shared() {
        return SHARED;
    }

    /** The root of the checkout. */
    public static Path home() {
        return Path.of(System.getProperty("plumb.home", "..")).toAbsolutePath().normalize();
    }

    /** Finds a renderer by its name, installing it if need be. */
    public static Optional<Path> program(String name) {
        return Program.named(name).map(Programs::find);
    }

    /** A whole cluster, with Plumb's CRDs. Tests must not stop its API server: see {@link Scene#ownCluster}. */
    public LabCluster cluster() {
        return cluster.get();
    }

    /** A second, shared API server, which has no controllers, no CRDs and no engine. */
    public LabCluster secondCluster() {
        return second.get();
    }

    public GitHost git() {
        return git.get();
    }

    /** The shared engine. Tests must not stop it or change its settings: see {@link Scene#isolated}. */
    public LabEngine engine() {
        return engine.get();
    }

    /** A new scene that the shared engine serves. Its name starts like the hint. */
    public Scene scene(String hint) {
        String name = uniqueName(hint);
        return new Scene(name, engine(), git().repo(name), Folders.create(folder.resolve(name)));
    }

    String uniqueName(String hint) {
        String letters = hint.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
        return letters.substring(0, Math.min(NAME_LENGTH, letters.length()))
                + String.format(Locale.ROOT, "-%03d", scenes.incrementAndGet());
    }

    private <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    private void close() {
        Scene.closeAll(opened);
        Folders.delete(folder);
    }

    /** Starts something once. Where that fails, every later test fails at once, with the same cause. */
    private static final class Once<T> {
        private final FutureTask<T> task;

        Once(Callable<T> start) {
            task = new FutureTask<>(start);
        }

        T get() {
            task.run();
            try {
                return task.get();
            } catch (ExecutionException | InterruptedException e) {
                throw new IllegalStateException("the lab did not start", e);
            }
        }
    }
}
