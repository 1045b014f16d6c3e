package dev.plumb.api.request;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/** Sends conditional patches, reading and deciding again whenever another writer came first. */
public record AppWriter(KubeApi kube, WriteOptions options) {
    private static final int ATTEMPTS = 20;

    /**
     * Patches an Application and returns it as it is then stored.
     *
     * @param decision may throw a refusal, and so is also the place to authorise; an empty patch writes nothing
     */
    @CanIgnoreReturnValue
    public ObjectNode change(ObjectName name, Function<Application, ObjectNode> decision) {
        return change(ApiType.APPLICATION, name, stored -> decision.apply(Application.of(stored)));
    }

    /** The same for an object of any type. */
    @CanIgnoreReturnValue
    public ObjectNode change(ApiType type, ObjectName name, UnaryOperator<ObjectNode> decision) {
        for (int attempt = 1; ; attempt++) {
            ObjectNode stored = kube.get(type, name)
                    .orElseThrow(() -> new ProblemException(
                            Reason.NOT_FOUND,
                            type.kind() + " " + name + " does not exist",
                            "Check its name and namespace."));
            ObjectNode patch = decision.apply(stored);
            if (patch.isEmpty()) {
                return stored;
            }
            try {
                return kube.patch(type, name, KubeApi.PatchType.MERGE, patch, options);
            } catch (KubeException e) {
                if (!e.isConflict() || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /**
     * Sets the finalizers and deletes that very version, so that nobody changes what cascades in between.
     *
     * @param check sees each version that is read, and may throw a refusal
     */
    public void delete(ObjectName name, Cascade cascade, Consumer<Application> check) {
        for (int attempt = 1; ; attempt++) {
            ObjectMeta prepared = ObjectMeta.of(change(name, app -> {
                check.accept(app);
                return AppRequests.prepareDeletion(app, cascade);
            }));
            try {
                var only = new DeleteOptions(
                        prepared.uid(), prepared.resourceVersion(), DeleteOptions.Propagation.BACKGROUND);
                kube.delete(ApiType.APPLICATION, name, only);
                return;
            } catch (KubeException e) {
                if (!e.isConflict() || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }
}
