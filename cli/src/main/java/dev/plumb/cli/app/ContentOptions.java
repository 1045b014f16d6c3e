package dev.plumb.cli.app;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.request.AppRequests;
import dev.plumb.cli.backend.Applications;
import dev.plumb.cli.backend.LocalFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to render in place of the revision that an Application follows. */
final class ContentOptions {
    @Option(names = "--revision", paramLabel = "REV", description = "Use this branch, tag, commit or chart version.")
    String revision = "";

    @Option(names = "--revisions", paramLabel = "REV", description = "The same for several sources. Repeatable.")
    List<String> revisions = new ArrayList<>();

    @Option(
            names = "--source-positions",
            paramLabel = "N",
            split = ",",
            description = "Which source each is for, counted from 1.")
    List<Long> positions = new ArrayList<>();

    @Option(names = "--source-names", paramLabel = "NAME", description = "Which source each is for, by name.")
    List<String> sourceNames = new ArrayList<>();

    @Option(names = "--local", paramLabel = "DIR", description = "Use this folder in place of the source's path.")
    @Nullable
    Path local;

    @Option(
            names = "--local-repo-root",
            paramLabel = "DIR",
            description = "The repository around it. Default: its Git working tree.")
    @Nullable
    Path localRoot;

    /** One per source, or none. */
    List<String> revisions(Application app) {
        return AppRequests.revisions(app, revision, revisions, positions(app));
    }

    List<Long> positions(Application app) {
        List<String> known = app.spec().allSources().stream().map(Source::name).toList();
        List<Long> all = new ArrayList<>(positions);
        for (String name : sourceNames) {
            if (!known.contains(name)) {
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        "Application " + app.name() + " has no source named " + name,
                        "Check spec.sources.");
            }
            all.add(known.indexOf(name) + 1L);
        }
        return all;
    }

    /** The manifests of --local as JSON texts, or none without it. */
    List<String> localManifests(Application app, Applications applications) {
        if (local == null) {
            return List.of();
        }
        if (!revisions(app).isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "--local cannot be combined with a revision", "Leave one of them out.");
        }
        return applications.renderLocal(app, LocalFolder.of(local, localRoot));
    }
}
