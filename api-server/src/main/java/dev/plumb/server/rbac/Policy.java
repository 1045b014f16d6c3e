package dev.plumb.server.rbac;

import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.server.rbac.PolicyLine.Effect;
import dev.plumb.server.rbac.PolicyLine.Membership;
import dev.plumb.server.rbac.PolicyLine.Rule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code argocd-rbac-cm}, parsed, with or without the roles of one project. Immutable. */
final class Policy {
    private static final String ADMIN_ROLE = "role:admin";
    private static final String READ_ONLY_ROLE = "role:readonly";

    private record Check(
            Predicate<String> resource, Predicate<String> action, Predicate<String> object, Effect effect) {
        boolean covers(Permission asked) {
            return resource.test(asked.resource()) && action.test(asked.action()) && object.test(asked.object());
        }
    }

    private final MatchMode mode;
    private final String defaultRole;
    private final List<String> scopes;
    private final List<PolicyLine> lines;
    private final Map<String, List<Check>> own = new HashMap<>();
    private final Map<String, List<String>> roles = new HashMap<>();
    private final Map<String, List<Check>> inherited = new ConcurrentHashMap<>();

    private Policy(MatchMode mode, String defaultRole, List<String> scopes, List<PolicyLine> lines) {
        this.mode = mode;
        this.defaultRole = defaultRole;
        this.scopes = scopes;
        this.lines = lines;
        Predicate<String> any = text -> true;
        checksOf(READ_ONLY_ROLE).add(new Check(any, "get"::equals, any, Effect.ALLOW));
        checksOf(ADMIN_ROLE).add(new Check(resource -> !resource.equals("extensions"), any, any, Effect.ALLOW));
        for (PolicyLine line : lines) {
            if (line instanceof Rule rule) {
                compile(rule).ifPresent(checksOf(rule.subject())::add);
            } else if (line instanceof Membership member) {
                roles.computeIfAbsent(member.subject(), unused -> new ArrayList<>())
                        .add(member.role());
            }
        }
    }

    /** Throws where any part is malformed. */
    static Policy parse(Settings settings) {
        List<PolicyLine> lines = new ArrayList<>();
        new TreeMap<>(settings.values()).forEach((key, text) -> {
            if (key.startsWith("policy.") && key.endsWith(".csv")) {
                lines.addAll(PolicyLine.parseAll(text, "ConfigMap " + settings.configMap() + ": " + key));
            }
        });
        MatchMode mode =
                switch (settings.text("policy.matchMode")) {
                    case "", "glob" -> MatchMode.GLOB;
                    case "regex" -> MatchMode.REGEX;
                    default -> throw settings.invalid("policy.matchMode", "is neither glob nor regex");
                };
        JsonNode scopes = Yaml.read(settings.text("scopes"), "ConfigMap " + settings.configMap() + ": scopes");
        if (!scopes.isMissingNode() && !scopes.isArray()) {
            throw settings.invalid("scopes", "is not a list such as [groups, email]");
        }
        return new Policy(
                mode,
                settings.text("policy.default"),
                scopes.isArray() ? Binder.readList(scopes, String.class) : List.of("groups"),
                lines);
    }

    /** This policy as it applies to the objects of one project. */
    Policy within(AppProject project) {
        List<PolicyLine> joined = new ArrayList<>(lines);
        project.spec().roles().forEach(role -> joined.addAll(linesOf(project.name(), role)));
        return new Policy(mode, defaultRole, scopes, joined);
    }

    /** The claims whose values count as groups. */
    List<String> scopes() {
        return scopes;
    }

    /** The default role, the user and each group are tried apart, so a deny binds only the subject that it reaches. */
    Predicate<Permission> judge(Caller caller) {
        List<List<Check>> bySubject = new ArrayList<>();
        if (!defaultRole.isEmpty()) {
            bySubject.add(reachedBy(defaultRole));
        }
        if (caller.isAccount("admin")) {
            bySubject.add(Stream.concat(reachedBy("admin").stream(), reachedBy(ADMIN_ROLE).stream())
                    .toList());
        } else {
            subjectsOf(caller).map(this::reachedBy).forEach(bySubject::add);
        }
        return asked -> anyAllows(bySubject, asked);
    }

    private Stream<String> subjectsOf(Caller caller) {
        if (caller.kind() != Caller.Kind.SINGLE_SIGN_ON) {
            return caller.isSignedIn() ? Stream.of(caller.subject()) : Stream.empty();
        }
        // An identity provider names users and groups. It may not name a role.
        return Stream.concat(
                        Stream.of(caller.subject()),
                        caller.valuesOf(scopes).stream().filter(roles::containsKey))
                .filter(name -> !name.startsWith("role:") && !name.startsWith("proj:"));
    }

    private static boolean anyAllows(List<List<Check>> bySubject, Permission asked) {
        for (List<Check> checks : bySubject) {
            if (allows(checks, asked)) {
                return true;
            }
        }
        return false;
    }

    private static boolean allows(List<Check> checks, Permission asked) {
        boolean allowed = false;
        for (Check check : checks) {
            if (check.covers(asked)) {
                if (check.effect() == Effect.DENY) {
                    return false;
                }
                allowed = true;
            }
        }
        return allowed;
    }

    private List<Check> reachedBy(String subject) {
        if (!own.containsKey(subject) && !roles.containsKey(subject)) {
            return List.of();
        }
        return inherited.computeIfAbsent(subject, first -> {
            return reach(first).stream()
                    .flatMap(name -> own.getOrDefault(name, List.of()).stream())
                    .toList();
        });
    }

    private Set<String> reach(String first) {
        Set<String> reached = new HashSet<>();
        Deque<String> ahead = new ArrayDeque<>(List.of(first));
        while (!ahead.isEmpty()) {
            String subject = ahead.removeFirst();
            if (reached.add(subject)) {
                ahead.addAll(roles.getOrDefault(subject, List.of()));
                if (subject.equals(ADMIN_ROLE)) {
                    ahead.add(READ_ONLY_ROLE);
                }
            }
        }
        return reached;
    }

    private List<Check> checksOf(String subject) {
        return own.computeIfAbsent(subject, unused -> new ArrayList<>());
    }

    // A pattern that cannot be read grants nothing. In a deny it would protect nothing, so there it is an error.
    private Optional<Check> compile(Rule rule) {
        List<Predicate<String>> tests = Stream.of(rule.resource(), rule.action(), rule.object())
                .flatMap(pattern -> mode.compile(pattern).stream())
                .toList();
        if (tests.size() == 3) {
            return Optional.of(new Check(tests.get(0), tests.get(1), tests.get(2), rule.effect()));
        }
        if (rule.effect() == Effect.DENY) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "a deny rule for " + rule.subject() + " has a pattern that is no valid "
                            + mode.name().toLowerCase(Locale.ROOT),
                    "Correct the rule, or policy.matchMode.");
        }
        return Optional.empty();
    }

    /** A role with a malformed line gets nothing, since that line may have been meant to deny. */
    private List<PolicyLine> linesOf(String project, AppProject.Role role) {
        String subject = "proj:" + project + ":" + role.name();
        List<PolicyLine> granted = new ArrayList<>();
        try {
            for (PolicyLine line : PolicyLine.parseAll(String.join("\n", role.policies()), subject)) {
                if (line instanceof Rule rule
                        && rule.subject().equals(subject)
                        && compile(rule).isPresent()
                        && (rule.effect() == Effect.DENY || staysInside(project, rule))) {
                    granted.add(rule);
                }
            }
        } catch (ProblemException e) {
            return List.of();
        }
        granted.add(new Rule(subject, Permission.PROJECTS, "get", project, Effect.ALLOW));
        role.groups()
                .forEach(group -> granted.add(new Membership(group.strip().replaceAll("^\"(.*)\"$", "$1"), subject)));
        return granted;
    }

    private static boolean staysInside(String project, Rule rule) {
        return Permission.PROJECT_SCOPED.contains(rule.resource())
                && rule.object().startsWith(project + "/");
    }
}
