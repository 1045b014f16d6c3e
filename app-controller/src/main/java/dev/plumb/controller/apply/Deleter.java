package dev.plumb.controller.apply;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.live.LiveObject;
import dev.plumb.controller.live.LiveView;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Deletes exactly the objects that were judged deletable, and nothing that has changed hands since. */
public record Deleter(KubeApi kube, LiveView view) {
    private static final int ATTEMPTS = 5;

    /**
     * Returns false, having deleted nothing, where the object changed in a way that calls for a new decision. Its present
     * state is in the view by then.
     */
    @CanIgnoreReturnValue
    public boolean delete(LiveObject judged, DeleteOptions.Propagation propagation) {
        LiveObject current = judged;
        for (int attempt = 1; ; attempt++) {
            try {
                kube.delete(
                        current.type(),
                        current.name(),
                        new DeleteOptions(current.uid(), current.resourceVersion(), propagation));
                view.noteDeletion(current);
                return true;
            } catch (KubeException e) {
                if (!e.isConflict()) {
                    throw e;
                }
            }
            current = reread(judged).orElse(null);
            if (current == null) {
                return true;
            } else if (!isJudgedAlike(judged, current) || attempt == ATTEMPTS) {
                return false;
            }
        }
    }

    private static boolean isJudgedAlike(LiveObject judged, LiveObject current) {
        return judged.uid().equals(current.uid())
                && judged.instance().equals(current.instance())
                && judged.isOwned() == current.isOwned()
                && Directives.of(judged.tree()).equals(Directives.of(current.tree()));
    }

    /** Takes the hook finalizer off an object, if it has it, and returns what is left of the object. */
    @CanIgnoreReturnValue
    public Optional<LiveObject> release(LiveObject hook) {
        Optional<LiveObject> current = Optional.of(hook);
        for (int attempt = 1; current.isPresent(); attempt++) {
            List<String> finalizers = ObjectMeta.of(current.get().tree()).finalizers();
            if (!finalizers.contains(Names.HOOK_FINALIZER)) {
                break;
            }
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .put("resourceVersion", current.get().resourceVersion())
                    .set(
                            "finalizers",
                            Binder.tree(finalizers.stream()
                                    .filter(name -> !name.equals(Names.HOOK_FINALIZER))
                                    .toList()));
            try {
                return Optional.of(view.offer(
                        hook.type(),
                        kube.patch(hook.type(), hook.name(), KubeApi.PatchType.MERGE, patch, Writer.AS_PLUMB)));
            } catch (KubeException e) {
                if (!(e.isConflict() || e.isNotFound()) || attempt == ATTEMPTS) {
                    throw e;
                }
            }
            current = reread(hook).filter(again -> again.uid().equals(hook.uid()));
        }
        return current;
    }

    private Optional<LiveObject> reread(LiveObject object) {
        Optional<LiveObject> current =
                kube.get(object.type(), object.name()).map(fresh -> view.offer(object.type(), fresh));
        if (current.isEmpty()) {
            view.noteDeletion(object);
        }
        return current;
    }
}
