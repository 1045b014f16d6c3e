package dev.plumb.cli.appset;

import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationSetStatus;
import dev.plumb.api.model.Names;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Deadline;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Style;
import dev.plumb.cli.terminal.Terminal;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "confirm-deletion",
        description = "Approve the deletions that an ApplicationSet holds back now, and no later ones.")
final class ConfirmSetDeletion implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Parameters(paramLabel = "NAME", description = "The ApplicationSet.")
    String name = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    ConfirmSetDeletion(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        try (Sets sets = Sets.open(backend)) {
            ApplicationSet set = settled(sets);
            var paused = set.status().condition(ApplicationSetStatus.DELETION_PAUSED);
            if (paused.isEmpty()
                    || set.metadata().annotation(Names.PAUSED_DELETION).isEmpty()) {
                terminal.out().println("ApplicationSet " + set.name() + " holds no deletion back");
                return Exit.OK;
            }
            terminal.out().println(Style.harmless(paused.get().message().replaceFirst("\\. Approve with: .*", "")));
            if (!yes && !terminal.confirms("Allow these Applications to be deleted?")) {
                terminal.err().println("Nothing was approved.");
                return Exit.DIFFERENT;
            }
            sets.confirmDeletion(set);
            terminal.out().println("ApplicationSet " + set.name() + ": deletion approved");
            return Exit.OK;
        }
    }

    /** The controller writes the names first, and the digest that approves them a moment later. */
    private ApplicationSet settled(Sets sets) throws InterruptedException {
        Deadline deadline = Deadline.in(Duration.ofSeconds(5));
        ApplicationSet set = ApplicationSet.of(sets.get(name));
        while (set.status().condition(ApplicationSetStatus.DELETION_PAUSED).isPresent()
                && set.metadata().annotation(Names.PAUSED_DELETION).isEmpty()
                && deadline.nanosLeft() > 0) {
            TimeUnit.MILLISECONDS.sleep(100);
            set = ApplicationSet.of(sets.get(name));
        }
        return set;
    }
}
