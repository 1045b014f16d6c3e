package dev.plumb.repo.render;

import dev.plumb.api.Internal;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.PathsRead;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.repo.tree.SourceTree;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a planner saw when it made a plan. Planners are functions of what they see, so while a trace holds, its key is
 * known without planning.
 *
 * @param sightings by ref, and under "" for the source's own tree
 * @param revision the one that a build variable gave away, or ""
 * @param capabilities null where they were not asked for
 * @param local false where the plan drew on another host, whose answers must be asked for each time
 * @param assumptions what else must still be true, such as which plugins there are
 */
public record Trace(
        String key,
        Recipe recipe,
        Map<String, List<TreeView.Sighting>> sightings,
        List<Program> programs,
        String revision,
        @Nullable Capabilities capabilities,
        boolean local,
        @Internal List<BooleanSupplier> assumptions) {
    /** With no assumptions. */
    public Trace(
            String key,
            Recipe recipe,
            Map<String, List<TreeView.Sighting>> sightings,
            List<Program> programs,
            String revision,
            @Nullable Capabilities capabilities,
            boolean local) {
        this(key, recipe, sightings, programs, revision, capabilities, local, List.of());
    }

    /** A tool as it lay on disk. */
    record Program(Path path, long length, long modified) {
        static Program at(Path path) {
            return new Program(path, path.toFile().length(), path.toFile().lastModified());
        }
    }

    /** What a planner may read of a job without its being noted. */
    record Recipe(
            ObjectName application,
            String controlNamespace,
            String project,
            String destinationNamespace,
            Source source,
            Set<String> refs,
            RenderSettings settings,
            String keysDigest) {
        static Recipe of(SourceJob job) {
            RenderRequest request = job.request();
            return new Recipe(
                    request.application(),
                    request.installation().namespace(),
                    request.project(),
                    request.destinationNamespace(),
                    job.source(),
                    Set.copyOf(job.refs().keySet()),
                    job.settings(),
                    job.keysDigest());
        }
    }

    /** See {@link Rendered.Part#pathsRead}. The files of a chart or an artifact are in no repository. */
    @Internal
    public @Nullable PathsRead pathsRead() {
        return local && revision.isEmpty()
                ? PathsRead.covering(sightings.entrySet().stream()
                        .filter(seen ->
                                !seen.getKey().isEmpty() || recipe.source().isGit())
                        .flatMap(seen -> seen.getValue().stream())
                        .map(TreeView.Sighting::path))
                : null;
    }

    /** Whether a planner would see the same in this job, capabilities aside. */
    public boolean holdsFor(SourceJob job) {
        if (!local || !(revision.isEmpty() || revision.equals(job.revision())) || !recipe.equals(Recipe.of(job))) {
            return false;
        }
        for (var seen : sightings.entrySet()) {
            SourceTree tree = job.refs().getOrDefault(seen.getKey(), job.tree());
            for (TreeView.Sighting sighting : seen.getValue()) {
                if (!sighting.holdsIn(tree)) {
                    return false;
                }
            }
        }
        return programs.stream().allMatch(program -> program.equals(Program.at(program.path())))
                && assumptions.stream().allMatch(BooleanSupplier::getAsBoolean);
    }
}
