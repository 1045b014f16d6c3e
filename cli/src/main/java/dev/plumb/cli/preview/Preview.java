package dev.plumb.cli.preview;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.appset.Expander;
import dev.plumb.repo.tree.SourceTree;
import dev.plumb.repo.tree.TreePaths;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs one preview, and decides what of it is a change, a warning or an error. */
final class Preview {
    private final Side.Setting setting;
    private final Function<Pair, List<Report.Resource>> reviewer;
    private final SourceTree baseTree;
    private final SourceTree headTree;
    private final Set<String> warnings = Collections.synchronizedSet(new TreeSet<>());
    private final Set<String> errors = new TreeSet<>();

    /** @param reviewer says which objects to show for an Application that changes */
    Preview(Side.Setting setting, Function<Pair, List<Report.Resource>> reviewer) {
        this.setting = setting;
        this.reviewer = reviewer;
        this.baseTree = new Side(setting, setting.proposal().base()).tree();
        this.headTree = new Side(setting, setting.proposal().head()).tree();
    }

    /** @param written paths in the repository, as the user gave them; none for all of it */
    Report run(List<String> written) {
        List<String> paths = written.isEmpty()
                ? List.of("")
                : written.stream().map(this::existing).toList();
        Clues clues = new Clues(setting.proposal());
        String namespace = setting.installation().namespace();
        Roots.Found before = Roots.find(baseTree, paths, clues, namespace);
        Roots.Found after = Roots.find(headTree, paths, clues, namespace);
        before.faults().values().forEach(fault -> warnings.add("at the base: " + fault.text()));
        after.faults().forEach((path, fault) -> (isUntouched(path) && written.isEmpty() ? warnings : errors)
                .add(fault.text()));
        if (errors.isEmpty()
                && before.definitions().isEmpty()
                && after.definitions().isEmpty()) {
            throw new ProblemException(
                    Reason.NOT_FOUND,
                    "no Application or ApplicationSet was found "
                            + (written.isEmpty() ? "in the repository" : "at " + String.join(", ", written)),
                    "Name the files that define them with -f.");
        }
        boolean rootsAreKnown = errors.isEmpty();
        Map<Definition.Id, Pair> pairs = Walk.from(
                before.definitions(), after.definitions(), new Evaluator(setting, clues, warnings::add), errors::add);
        pairs.values().forEach(this::noteFailures);
        warnIfNoneReadsTheRepository(pairs.values());
        List<Report.App> applications = pairs.values().stream()
                .filter(pair -> !pair.id().isSet() && pair.after().failure() == null)
                .filter(pair -> pair.head() != null || (rootsAreKnown && !hasFailedAncestor(pair, pairs)))
                .flatMap(pair -> describe(pair, pairs.get(pair.latest().parent())).stream())
                .sorted(Report.App.DELETIONS_FIRST)
                .toList();
        return new Report(
                setting.proposal().base(),
                setting.proposal().headName(),
                applications,
                List.copyOf(warnings),
                List.copyOf(errors));
    }

    private String existing(String written) {
        return TreePaths.join("", written.replaceFirst("^/+", ""))
                .filter(path ->
                        baseTree.entry(path).isPresent() || headTree.entry(path).isPresent())
                .orElseThrow(() -> new ProblemException(
                        Reason.NOT_FOUND,
                        written + " exists at neither the base nor the head",
                        "Give -f a path from the repository's root."));
    }

    private void noteFailures(Pair pair) {
        Problem before = pair.before().failure();
        Problem after = pair.after().failure();
        if (after != null
                && after.equals(before)
                && pair.isDefinedAlike()
                && !pair.id().isSet()
                // Such as a program that this machine lacks, which says nothing about the repository.
                && after.reason() != Reason.FAILED_PRECONDITION
                && namesNothingTouched(pair.latest())) {
            warnings.add(after.about(pair.id() + " fails with and without this change")
                    .text());
        } else if (after != null) {
            errors.add(
                    after.message().startsWith(pair.id().toString())
                            ? after.text()
                            : after.about(pair.id().toString()).text());
        } else if (before != null) {
            warnings.add(before.about(pair.id() + " fails at the base, so it counts as empty there")
                    .text());
        }
    }

    /** Whether the directories and value files that an Application names in this repository are the same on both sides. */
    private boolean namesNothingTouched(Definition definition) {
        JsonNode spec = definition.spec();
        Stream<String> directories = spec.findParents("repoURL").stream()
                .filter(source -> source.has("path") && setting.proposal().isAt(Json.text(source, "repoURL")))
                .map(source -> Json.text(source, "path"));
        Stream<String> lent = spec.findValues("valueFiles").stream()
                .flatMap(JsonNode::valueStream)
                .map(Json::text)
                .filter(file -> file.startsWith("$"))
                .map(file -> file.substring(file.indexOf('/') + 1));
        return Stream.concat(directories, lent)
                .allMatch(path -> TreePaths.join("", path).stream().allMatch(this::isUntouched));
    }

    private boolean isUntouched(String path) {
        return baseTree.entry(path).equals(headTree.entry(path));
    }

    /** What is missing only because its parent failed has not been removed. */
    private static boolean hasFailedAncestor(Pair pair, Map<Definition.Id, Pair> pairs) {
        Set<Definition.Id> seen = new HashSet<>();
        for (Pair at = pair;
                at != null && seen.add(at.id());
                at = pairs.get(at.latest().parent())) {
            if (at.after().failure() != null) {
                return true;
            }
        }
        return false;
    }

    private void warnIfNoneReadsTheRepository(Collection<Pair> pairs) {
        boolean read = pairs.stream()
                .flatMap(pair -> pair.latest().spec().findValues("repoURL").stream())
                .anyMatch(url -> setting.proposal().isAt(Json.text(url)));
        if (!read) {
            warnings.add(
                    "no source points at this repository. If they know it by another URL, name that with --repo-url.");
        }
    }

    private Optional<Report.App> describe(Pair pair, @Nullable Pair parent) {
        if (pair.isDefinedAlike() && RenderedDiff.of(pair).isEmpty()) {
            return Optional.empty();
        }
        Definition base = pair.base();
        Definition head = pair.head();
        String definition = base == null || head == null
                ? ""
                : RenderedDiff.diff("base/spec", base.spec(), "head/spec", head.spec())
                        + RenderedDiff.diff("base/metadata", base.marks(), "head/metadata", head.marks());
        try {
            List<Report.Resource> resources = reviewer.apply(pair);
            ObjectName name = pair.id().name();
            return pair.isDefinedAlike() && resources.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Report.App(
                            name.name(),
                            name.namespace(),
                            Change.between(base, head),
                            policyNote(pair, parent).orElseGet(() -> note(pair, resources)),
                            definition,
                            resources));
        } catch (ProblemException e) {
            errors.add(e.problem().about(pair.id().toString()).text());
            return Optional.empty();
        }
    }

    /** Says so where the policy of its ApplicationSet stops the change from being made. */
    private Optional<String> policyNote(Pair pair, @Nullable Pair parent) {
        Definition set = parent != null && parent.id().isSet() ? parent.head() : null;
        if (set == null || pair.base() == null || pair.isDefinedAlike()) {
            return Optional.empty();
        }
        boolean dropped = pair.head() == null;
        return Optional.of(Expander.policy(ApplicationSet.of(set.object()), setting.installation()))
                .filter(policy -> dropped ? !policy.deletes() : !policy.updates())
                .map(policy -> "Its ApplicationSet's policy is " + policy + ", under which it is not "
                        + (dropped ? "deleted." : "updated."));
    }

    private static String note(Pair pair, List<Report.Resource> resources) {
        ObjectNode object = pair.latest().object();
        if (resources.stream().noneMatch(resource -> resource.change() == Change.REMOVED)) {
            return "";
        } else if (pair.head() != null) {
            return Json.flag(object, "spec", "syncPolicy", "automated", "prune")
                    ? ""
                    : "Removed objects stay until a sync prunes them.";
        }
        boolean cascades = Json.at(object, "metadata", "finalizers")
                .valueStream()
                .anyMatch(name -> Json.text(name).startsWith(Names.RESOURCES_FINALIZER));
        return cascades ? "" : "It has no resources finalizer, so its objects stay in the cluster, unmanaged.";
    }
}
