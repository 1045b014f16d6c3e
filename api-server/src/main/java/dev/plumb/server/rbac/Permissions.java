package dev.plumb.server.rbac;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The policy in force. It follows {@code argocd-rbac-cm}, and stays as it was while that is malformed. */
public final class Permissions {
    private static final Logger LOG = LoggerFactory.getLogger(Permissions.class);

    /** The policy is null until a good one has been read. */
    private record State(
            Installation installation,
            @Nullable Policy policy,
            @Nullable Problem fault,
            Map<String, Policy> byProject) {}

    private final Supplier<Installation> installation;
    private volatile State state;

    public Permissions(Supplier<Installation> installation) {
        this.installation = installation;
        this.state = load(installation.get(), null);
    }

    /** Call this on each change, so that a good policy counts as the last good one even if nobody asked under it. */
    public void refresh() {
        var unused = current();
    }

    public boolean allows(Caller caller, Permission asked) {
        return snapshot(caller).test(asked);
    }

    /** What a caller may do under the policy as it is now: for one thread to ask many times, and then to drop. */
    public Predicate<Permission> snapshot(Caller caller) {
        State now = current();
        Map<String, Predicate<Permission>> judges = new HashMap<>();
        Function<String, Predicate<Permission>> judgeIn = project -> judge(now, project, caller);
        return asked -> judges.computeIfAbsent(asked.project(), judgeIn).test(asked);
    }

    private static Predicate<Permission> judge(State now, String projectName, Caller caller) {
        Policy policy = now.policy();
        if (policy == null) {
            return asked -> false;
        }
        return now.installation()
                .project(projectName)
                .filter(project -> !project.spec().roles().isEmpty())
                .map(project -> now.byProject().computeIfAbsent(project.name(), unused -> policy.within(project)))
                .orElse(policy)
                .judge(caller);
    }

    public void require(Caller caller, Permission asked) {
        if (!allows(caller, asked)) {
            throw denial();
        }
    }

    /** The one answer for what is forbidden or absent. */
    public Refusal denial() {
        return current().policy() == null
                ? Refusal.denied(
                        "permission denied: the policy in argocd-rbac-cm is malformed",
                        "The server's log names the line.")
                : Refusal.denied();
    }

    public List<String> groupsOf(Caller caller) {
        Policy policy = current().policy();
        return policy == null || caller.kind() != Caller.Kind.SINGLE_SIGN_ON
                ? List.of()
                : caller.valuesOf(policy.scopes());
    }

    /** Why the stored policy is not the one in force. */
    public Optional<Problem> fault() {
        return Optional.ofNullable(current().fault());
    }

    @SuppressWarnings("ReferenceEquality") // The same instance stands for no change.
    private State current() {
        State known = state;
        return known.installation() == installation.get() ? known : reload();
    }

    private synchronized State reload() {
        State last = state;
        Installation now = installation.get();
        state = source(now).equals(source(last.installation()))
                ? new State(now, last.policy(), last.fault(), new ConcurrentHashMap<>())
                : load(now, last.policy());
        return state;
    }

    private static State load(Installation now, @Nullable Policy lastGood) {
        try {
            return new State(now, Policy.parse(source(now)), null, new ConcurrentHashMap<>());
        } catch (ProblemException e) {
            LOG.error(
                    "{} {}",
                    e.getMessage(),
                    lastGood == null
                            ? "Until then every request is denied."
                            : "Until then the last good policy stays in force.");
            return new State(now, lastGood, e.problem(), new ConcurrentHashMap<>());
        }
    }

    private static Settings source(Installation installation) {
        return installation.settings("argocd-rbac-cm");
    }
}
