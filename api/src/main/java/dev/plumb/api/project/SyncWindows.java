package dev.plumb.api.project;

import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.Operation;
import dev.plumb.api.problem.Problem;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The sync windows that govern one Application. */
public final class SyncWindows {
    private final List<Window> windows;

    private SyncWindows(List<Window> windows) {
        this.windows = windows;
    }

    public static SyncWindows of(ProjectRules rules, Application app) {
        return new SyncWindows(
                rules.windows().stream().filter(window -> window.selects(app)).toList());
    }

    /** Every window of a project, whatever it selects. */
    public static SyncWindows of(ProjectRules rules) {
        return new SyncWindows(rules.windows());
    }

    public List<AppProject.SyncWindow> matching() {
        return windows.stream().map(Window::spec).toList();
    }

    public List<AppProject.SyncWindow> active(Instant now) {
        return windows.stream()
                .filter(window -> window.isActive(now))
                .map(Window::spec)
                .toList();
    }

    /** What is wrong with the first malformed window. One is enough to block every sync. */
    public Optional<Problem> fault() {
        return windows.stream().flatMap(window -> window.fault().stream()).findFirst();
    }

    public boolean allows(Instant now, Operation.Initiator initiator) {
        if (windows.isEmpty()) {
            return true;
        }
        return fault().isEmpty()
                && obstacles(now).stream()
                        .allMatch(window ->
                                !initiator.automated() && window.spec().manualSync());
    }

    /** When {@link #allows} may next answer differently; always after now. Empty where it never will. */
    public Optional<Instant> nextChange(Instant now) {
        return windows.stream()
                .flatMap(window -> window.nextChange(now).stream())
                .min(Comparator.naturalOrder());
    }

    /** The active denials or, failing those, the allowances while none of them is active. */
    private List<Window> obstacles(Instant now) {
        List<Window> denials = windows.stream()
                .filter(window -> window.is("deny") && window.isActive(now))
                .toList();
        List<Window> allowances =
                windows.stream().filter(window -> window.is("allow")).toList();
        return !denials.isEmpty() || allowances.stream().anyMatch(window -> window.isActive(now))
                ? denials
                : allowances;
    }
}
