package dev.plumb.controller.status;

import dev.plumb.api.Internal;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.ObjectStore;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import java.util.Objects;
import java.util.function.BiConsumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes the controller's part of an Application. It patches only what differs, so fields that Plumb does not model
 * survive, and only against the version that it read, so an operation is claimed by exactly one write.
 */
public record StatusWriter(KubeApi kube, ObjectStore store, BiConsumer<Application, Application> written) {
    public static final String MANAGER = "argocd-application-controller";
    private static final int ATTEMPTS = 5;

    /** The pass must start again from the Application as it is now. */
    public static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Outdated() {
            super("the Application has changed", null, false, false);
        }
    }

    /** The write failed. It is no {@link ProblemException}, since it says nothing about what was being reported. */
    public static final class Unwritten extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unwritten(KubeException cause) {
            super(cause);
        }
    }

    /** @throws Outdated if the Application has changed in a way that the pass did not reckon with */
    @Internal
    public Application write(Application before, Application after) {
        ObjectNode patch = MergePatch.between(ownPart(before), ownPart(after));
        String version = before.metadata().resourceVersion();
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            Json.objectAt(patch, "metadata").put("resourceVersion", version);
            try {
                Application result = keep(kube.patch(
                        ApiType.APPLICATION, before.key(), KubeApi.PatchType.MERGE, patch, WriteOptions.by(MANAGER)));
                written.accept(before, after);
                return result;
            } catch (KubeException e) {
                if (!e.isConflict() && !e.isNotFound()) {
                    throw new Unwritten(e);
                }
            }
            // Someone's new label is no reason to lose the record of what a sync has just done.
            Application present = reread(before.key());
            if (!decidesAlike(before, present)
                    || patch.path("metadata").path("annotations").has(Names.REFRESH)) {
                break;
            }
            version = present.metadata().resourceVersion();
        }
        throw new Outdated();
    }

    /** The Application as it is now, whatever the store holds. */
    public Application reread(ObjectName key) {
        try {
            return kube.get(ApiType.APPLICATION, key).map(this::keep).orElseThrow(Outdated::new);
        } catch (KubeException e) {
            throw new Unwritten(e);
        }
    }

    private Application keep(ObjectNode object) {
        Application app = Application.of(object);
        store.offer(object);
        return app;
    }

    private static boolean decidesAlike(Application one, Application other) {
        return one.metadata().uid().equals(other.metadata().uid())
                && one.metadata().isBeingDeleted() == other.metadata().isBeingDeleted()
                && one.metadata().finalizers().equals(other.metadata().finalizers())
                && one.metadata().plumbAnnotations().equals(other.metadata().plumbAnnotations())
                && one.spec().equals(other.spec())
                && Objects.equals(one.operation(), other.operation())
                && one.status().equals(other.status());
    }

    private static ObjectNode ownPart(Application app) {
        ObjectNode part = Json.object();
        ObjectNode metadata = part.putObject("metadata");
        metadata.set("annotations", Binder.tree(app.metadata().annotations()));
        metadata.set("finalizers", Binder.tree(app.metadata().finalizers()));
        part.set("status", Binder.write(app.status()));
        return app.operation() == null ? part : part.set("operation", Binder.write(app.operation()));
    }
}
