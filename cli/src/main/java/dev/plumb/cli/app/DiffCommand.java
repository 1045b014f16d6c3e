package dev.plumb.cli.app;

import dev.plumb.api.inspect.Inspector;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.Application;
import dev.plumb.api.source.Freshness;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diff",
        description = "Show what a sync would change, with Secret values masked.",
        footer = "%nExits with 0 if nothing differs, 1 if something does, and 2 on an error.")
final class DiffCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    Subject subject;

    @Mixin
    ContentOptions content = new ContentOptions();

    @Mixin
    OutputOption output;

    @Option(names = "--hard-refresh", description = "Render afresh, even through a server.")
    boolean hardRefresh;

    @Option(
            names = {"--refresh", "--server-side-diff", "--server-side-generate"},
            hidden = true,
            description = "Accepted for Argo CD's scripts; always in effect.")
    boolean alwaysOn;

    @Option(
            names = "--exit-code",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "With false, a difference exits with 0.")
    boolean signalsDifference = true;

    @Option(
            names = "--diff-exit-code",
            paramLabel = "CODE",
            description = "The exit code for a difference. Default: 1.")
    int differenceCode = Exit.DIFFERENT;

    DiffCommand(Terminal terminal) {
        this.terminal = terminal;
        this.subject = new Subject(terminal);
        this.output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        Freshness freshness = hardRefresh ? Freshness.hard(Instant.now()) : Freshness.since(Instant.now());
        return subject.run((apps, applications) -> {
            List<Differences> all = new ArrayList<>();
            for (Application app : apps) {
                var wanted = new Inspector.Wanted(
                        content.revisions(app), freshness, content.localManifests(app, applications));
                all.add(Differences.of(app, applications.compare(app, wanted), terminal));
            }
            output.print(Binder.tree(all), () -> all.forEach(differences -> differences.print(terminal)));
            return signalsDifference && all.stream().anyMatch(Differences::any) ? differenceCode : Exit.OK;
        });
    }
}
