package dev.plumb.controller.appset;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.config.Home;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Every write that the loop makes. Each reply goes into the stores at once, so that the next pass does not repeat it. */
final class Writes {
    static final String MANAGER = "applicationset-controller";

    private static final WriteOptions OPTIONS = WriteOptions.by(MANAGER);
    private static final int ATTEMPTS = 10;
    private static final int MOST_THREADS = 4;
    private static final int WRITES_PER_THREAD = 25;

    private final Home home;
    private final KubeApi kube;
    private final Executor threads;

    Writes(Home home, Executor threads) {
        this.home = home;
        this.kube = home.kube();
        this.threads = threads;
    }

    /** Whether a set is still stored with this spec and is not being deleted, whatever the watch has delivered so far. */
    boolean isCurrent(ObjectMeta set) {
        return kube.get(ApiType.APPLICATION_SET, set.objectName())
                .map(ObjectMeta::of)
                .filter(stored -> stored.uid().equals(set.uid())
                        && stored.generation() == set.generation()
                        && !stored.isBeingDeleted())
                .isPresent();
    }

    void create(ObjectNode app) {
        home.applications().offer(kube.create(ApiType.APPLICATION, app, OPTIONS));
    }

    /**
     * Stores what a decision makes of an Application, and decides again if that has changed meanwhile. Returns the
     * generation that it has afterwards, or 0 where it is gone.
     */
    @CanIgnoreReturnValue
    long replace(StoredObject app, Function<ObjectNode, Optional<ObjectNode>> decision) {
        Optional<ObjectNode> present = Optional.of(app.tree());
        for (int attempt = 1; ; attempt++) {
            try {
                Optional<ObjectNode> written =
                        present.flatMap(decision).map(next -> kube.replace(ApiType.APPLICATION, next, OPTIONS));
                written.ifPresent(home.applications()::offer);
                return (written.isPresent() ? written : present)
                        .map(stored -> ObjectMeta.of(stored).generation())
                        .orElse(0L);
            } catch (KubeException e) {
                if (e.isNotFound()) {
                    return 0;
                } else if (!e.isConflict() || attempt == ATTEMPTS) {
                    throw e;
                }
                present = kube.get(ApiType.APPLICATION, app.name());
            }
        }
    }

    /** Deletes an Application for as long as it is this one and the set controls it. */
    void delete(StoredObject app, ObjectName set) {
        Optional<ObjectMeta> present = Optional.of(app.metadata());
        for (int attempt = 1; present.isPresent(); attempt++) {
            try {
                kube.delete(
                        ApiType.APPLICATION,
                        app.name(),
                        new DeleteOptions(
                                app.metadata().uid(),
                                present.get().resourceVersion(),
                                DeleteOptions.Propagation.BACKGROUND));
                return;
            } catch (KubeException e) {
                if (!e.isConflict() || attempt == ATTEMPTS) {
                    throw e;
                }
                present = kube.get(ApiType.APPLICATION, app.name())
                        .map(ObjectMeta::of)
                        .filter(stored -> stored.uid().equals(app.metadata().uid())
                                && !stored.isBeingDeleted()
                                && ApplicationSet.controllerOf(stored).equals(Optional.of(set)));
            }
        }
    }

    void patchApplication(ObjectName name, ObjectNode patch) {
        home.applications().offer(kube.patch(ApiType.APPLICATION, name, KubeApi.PatchType.MERGE, patch, OPTIONS));
    }

    /** Patches a set if it is still at this version, and returns its next. */
    ObjectMeta patchSet(ObjectMeta set, ObjectNode patch) {
        Json.objectAt(patch, "metadata").put("resourceVersion", set.resourceVersion());
        ObjectNode stored = kube.patch(
                ApiType.APPLICATION_SET,
                set.objectName(),
                KubeApi.PatchType.MERGE,
                patch,
                patch.has("status") ? OPTIONS.on("status") : OPTIONS);
        ObjectMeta next = ObjectMeta.of(stored);
        home.applicationSets().offer(stored);
        return next;
    }

    /** Does a write for each name, in order and a few at a time, and returns those that failed. */
    SortedMap<String, Problem> each(Collection<String> names, Consumer<String> write) {
        Queue<String> waiting = new ConcurrentLinkedQueue<>(names);
        SortedMap<String, Problem> failures = new ConcurrentSkipListMap<>();
        AtomicReference<Problem> outage = new AtomicReference<>();
        Runnable worker = () -> {
            for (String name = waiting.poll(); name != null; name = waiting.poll()) {
                Problem problem = outage.get() != null ? outage.get() : attempt(write, name, outage);
                if (problem != null) {
                    failures.put(name, problem.about("Application " + name));
                }
            }
        };
        List<CompletableFuture<Void>> others = IntStream.range(
                        1, Math.min(MOST_THREADS, names.size() / WRITES_PER_THREAD))
                .mapToObj(unused -> CompletableFuture.runAsync(worker, threads))
                .toList();
        worker.run();
        others.forEach(ProblemException::await);
        return failures;
    }

    private static @Nullable Problem attempt(Consumer<String> write, String name, AtomicReference<Problem> outage) {
        try {
            write.accept(name);
            return null;
        } catch (ProblemException e) {
            if (e instanceof KubeException unanswered && unanswered.status() == 0) {
                outage.set(e.problem());
            }
            return e.problem();
        }
    }
}
