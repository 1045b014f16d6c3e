package dev.plumb.cli.appset;

import dev.plumb.api.model.ApplicationSet;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete ApplicationSets, and with them their Applications.")
final class DeleteSets implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Parameters(paramLabel = "NAME", arity = "1..*", description = "The ApplicationSets.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    DeleteSets(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
    }

    @Override
    public Integer call() {
        try (Sets sets = Sets.open(backend)) {
            for (ApplicationSet set :
                    names.stream().map(sets::get).map(ApplicationSet::of).toList()) {
                String deployed =
                        set.spec().syncPolicy().preserveResourcesOnDeletion() ? "" : ", with all that they deployed";
                if (!yes
                        && !terminal.confirms("Delete " + set.name() + " and its "
                                + set.status().resourcesCount() + " Applications" + deployed + "?")) {
                    terminal.err().println(set.name() + " was not deleted.");
                    return Exit.DIFFERENT;
                }
                sets.delete(set.name());
                terminal.out().println("ApplicationSet " + set.name() + " deleted");
            }
            return Exit.OK;
        }
    }
}
