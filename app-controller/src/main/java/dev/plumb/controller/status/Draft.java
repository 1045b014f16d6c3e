package dev.plumb.controller.status;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationStatus;
import dev.plumb.api.model.Condition;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.Operation;
import dev.plumb.api.model.OperationState;
import dev.plumb.controller.plan.Memo;
import dev.plumb.controller.plan.OperationStates;
import dev.plumb.controller.plan.StateAnnotation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Application as one pass wants it to be. Changes gather here and are written together, and only if there are any. */
public final class Draft {
    private final StatusWriter writer;
    private final Instant now;
    private final Map<String, List<Condition>> conditions = new HashMap<>();
    private Application stored;
    private Map<String, String> annotations;
    private List<String> finalizers;
    private @Nullable Operation operation;
    private ApplicationStatus status;

    public Draft(Application stored, StatusWriter writer, Instant now) {
        this.writer = writer;
        this.now = now;
        this.stored = stored;
        annotations = new HashMap<>(stored.metadata().annotations());
        finalizers = stored.metadata().finalizers();
        operation = stored.operation();
        status = stored.status();
    }

    /** As it was last read or written. */
    public Application stored() {
        return stored;
    }

    /** With every change so far. */
    public Application app() {
        ObjectMeta old = stored.metadata();
        var metadata = new ObjectMeta(
                old.name(),
                old.namespace(),
                old.uid(),
                old.resourceVersion(),
                old.generation(),
                old.creationTimestamp(),
                old.deletionTimestamp(),
                old.labels(),
                Map.copyOf(annotations),
                finalizers,
                old.ownerReferences());
        return new Application(metadata, stored.spec(), operation, status);
    }

    public void report(ApplicationStatus next) {
        status = next;
    }

    /** Sets the conditions that one concern raises. Those that no concern of this pass raises are cleared. */
    public void conditions(String concern, List<Condition> found) {
        conditions.put(concern, found);
    }

    /** An empty value removes the annotation. */
    public void annotate(String key, String value) {
        annotations.compute(key, (same, old) -> value.isEmpty() ? null : value);
    }

    public <T extends Record> void remember(StateAnnotation<T> annotation, T value) {
        annotate(annotation.key(), annotation.text(value));
    }

    public void addFinalizers(List<String> names) {
        finalizers =
                Stream.concat(finalizers.stream(), names.stream()).distinct().toList();
    }

    public void removeFinalizers(Predicate<String> done) {
        finalizers = finalizers.stream().filter(done.negate()).toList();
    }

    /** Records an operation's state. The request itself stays until the operation has finished. */
    public void operation(OperationState state) {
        boolean finished = state.phase().isFinished();
        operation = finished ? null : state.operation();
        set(
                status.conditions(),
                state,
                finished ? OperationStates.history(app(), state) : status.history(),
                finished ? state.finishedAt() : status.reconciledAt());
        if (finished) {
            Memo.of(app()).ifPresent(memo -> remember(Memo.ANNOTATION, memo.after(state)));
        }
    }

    /** Notes that the status is of a listing that someone asked for. */
    public void markReconciled() {
        set(status.conditions(), status.operationState(), status.history(), now.truncatedTo(ChronoUnit.SECONDS));
    }

    private void set(
            List<Condition> found,
            @Nullable OperationState state,
            List<ApplicationStatus.Deployed> history,
            @Nullable Instant reconciledAt) {
        Instant latest = Stream.of(reconciledAt, status.reconciledAt())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        status = new ApplicationStatus(
                status.sync(),
                status.health(),
                status.resources(),
                found,
                state,
                history,
                latest,
                status.observedAt(),
                status.sourceType(),
                status.sourceTypes(),
                status.summary(),
                status.resourceHealthSource(),
                status.controllerNamespace(),
                status.sourceHydrator());
    }

    private Application complete() {
        List<Condition> found =
                conditions.values().stream().flatMap(List::stream).toList();
        set(
                StatusReport.conditions(stored.status().conditions(), found, now),
                status.operationState(),
                status.history(),
                status.reconciledAt());
        return app();
    }

    /** Whether the only news is a commit that left the Application's content as it was. */
    public boolean differsOnlyInRevision() {
        Application wanted = complete();
        ApplicationStatus.Sync old = stored.status().sync();
        if (old.allRevisions().equals(status.sync().allRevisions())) {
            return false;
        }
        var unmoved = new ApplicationStatus.Sync(
                status.sync().status(),
                old.revision(),
                old.revisions(),
                status.sync().comparedTo());
        return stored.equals(new Application(
                wanted.metadata(),
                wanted.spec(),
                operation,
                new ApplicationStatus(
                        unmoved,
                        status.health(),
                        status.resources(),
                        status.conditions(),
                        status.operationState(),
                        status.history(),
                        status.reconciledAt(),
                        status.observedAt(),
                        status.sourceType(),
                        status.sourceTypes(),
                        status.summary(),
                        status.resourceHealthSource(),
                        status.controllerNamespace(),
                        status.sourceHydrator())));
    }

    /** @throws StatusWriter.Outdated if the Application has changed in a way that this pass did not reckon with */
    public void save() {
        if (complete().equals(stored)) {
            return;
        }
        if (!status.sync().equals(stored.status().sync())) {
            markReconciled();
        }
        stored = writer.write(stored, app());
        annotations = new HashMap<>(stored.metadata().annotations());
        finalizers = stored.metadata().finalizers();
        operation = stored.operation();
        status = stored.status();
    }
}
