package dev.plumb.cli.appset;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Freshness;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Workshop;
import dev.plumb.cli.option.InputFiles;
import dev.plumb.cli.option.NamespaceOption;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.controller.appset.Expander;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "generate",
        description =
                "Print the Applications that the ApplicationSets of some files would make. List and Git generators need no cluster.")
final class GenerateApplications implements Callable<Integer> {
    private static final Set<String> NEED_NO_CLUSTER = Set.of("list", "git");

    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Mixin
    OutputOption output;

    @Mixin
    SetFiles files = new SetFiles();

    @Option(
            names = "--live",
            description = "Use the installation's credentials and settings for list and Git generators too.")
    boolean live;

    GenerateApplications(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
        this.output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        List<ObjectNode> applications = files.read(terminal).stream()
                .flatMap(found -> generate(found).stream())
                .toList();
        output.print(Binder.tree(applications), () -> {
            if (output.format() == OutputOption.Format.NAME) {
                applications.forEach(
                        app -> terminal.out().println(ObjectName.of(app).name()));
            } else {
                SetText.printApplications(applications, terminal);
            }
        });
        return Exit.OK;
    }

    private List<ObjectNode> generate(InputFiles.Found found) {
        ApplicationSet set = ApplicationSet.of(found.object());
        boolean alone =
                !live && set.spec().leafGenerators().stream().allMatch(leaf -> NEED_NO_CLUSTER.contains(leaf.getKey()));
        try {
            return alone ? withoutACluster(set) : withTheInstallation(found.object());
        } catch (ProblemException e) {
            Problem problem = e.problem().about(found.place());
            boolean locked = alone && problem.reason() == Reason.UNAUTHENTICATED;
            throw new ProblemException(
                    locked
                            ? new Problem(
                                    problem.reason(),
                                    problem.message(),
                                    "Add --live to use the installation's credentials.")
                            : problem,
                    e);
        }
    }

    private List<ObjectNode> withoutACluster(ApplicationSet set) {
        try (Workshop workshop = Workshop.open(terminal)) {
            return new Expander(workshop.repoServer())
                    .expand(set, Installation.of(NamespaceOption.DEFAULT, List.of()), Freshness.since(Instant.now()));
        }
    }

    private List<ObjectNode> withTheInstallation(ObjectNode set) {
        try (Sets sets = Sets.open(backend)) {
            return sets.generate(set);
        }
    }
}
