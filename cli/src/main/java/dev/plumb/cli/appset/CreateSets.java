package dev.plumb.cli.appset;

import dev.plumb.api.model.ObjectName;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Saving;
import dev.plumb.cli.option.InputFiles;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Terminal;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "create", description = "Store the ApplicationSets of some files.")
final class CreateSets implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Mixin
    SetFiles files = new SetFiles();

    @Option(names = "--upsert", description = "Change one that exists and differs.")
    boolean upsert;

    @Option(names = "--dry-run", description = "Store nothing, and list the Applications that each would make.")
    boolean dryRun;

    CreateSets(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
    }

    @Override
    public Integer call() {
        List<InputFiles.Found> found = files.read(terminal);
        try (Sets sets = Sets.open(backend)) {
            for (InputFiles.Found set : found) {
                String subject = "ApplicationSet "
                        + Style.harmless(ObjectName.of(set.object()).name());
                if (dryRun) {
                    List<ObjectNode> applications = sets.generate(set.object());
                    terminal.out().println(subject + " would make " + applications.size() + " (dry run)");
                    SetText.printApplications(applications, terminal);
                } else {
                    terminal.out().println(subject + " " + sets.save(set.object(), new Saving(upsert, false)));
                }
            }
            return Exit.OK;
        }
    }
}
