package dev.plumb.cli.app;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.Condition;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Table;
import dev.plumb.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;

@Command(name = "list", description = "List Applications.")
final class ListCommand implements Callable<Integer> {
    private static final String[] COLUMNS = {
        "NAME",
        "PROJECT",
        "CLUSTER",
        "NAMESPACE",
        "STATUS",
        "HEALTH",
        "SYNCPOLICY",
        "CONDITIONS",
        "REPO",
        "PATH",
        "TARGET"
    };
    private static final int NARROW = 8;

    private final Terminal terminal;

    @Mixin
    AppOptions options;

    @Mixin
    OutputOption output;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only those with these labels, such as tier=web.")
    String selector = "";

    @Option(
            names = {"-p", "--project"},
            paramLabel = "NAME",
            description = "Only those of this project. Repeatable.")
    List<String> projects = new ArrayList<>();

    @Option(
            names = {"-r", "--repo"},
            paramLabel = "URL",
            description = "Only those that read this repository.")
    String repo = "";

    @Option(
            names = {"-P", "--path"},
            paramLabel = "PATH",
            description = "Only those that read this path.")
    String path = "";

    @Option(
            names = {"-c", "--cluster"},
            paramLabel = "CLUSTER",
            description = "Only those that deploy to this name or URL.")
    String cluster = "";

    ListCommand(Terminal terminal) {
        this.terminal = terminal;
        this.options = new AppOptions(terminal);
        this.output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        return options.run(applications -> {
            ArrayNode chosen = Json.array();
            applications.list(options.namespace, selector).stream()
                    .filter(object -> matches(Application.of(object).spec()))
                    .forEach(object -> chosen.add(AppText.printable(object)));
            output.print(chosen, () -> print(Binder.readList(chosen, Application.class)));
            return Exit.OK;
        });
    }

    private boolean matches(ApplicationSpec spec) {
        return (projects.isEmpty() || projects.contains(spec.projectName()))
                && (cluster.isEmpty() || cluster.equals(AppText.cluster(spec.destination())))
                && (path.isEmpty()
                        || spec.allSources().stream()
                                .anyMatch(source -> source.path().equals(path)))
                && (repo.isEmpty()
                        || spec.allSources().stream().anyMatch(source -> RepoUrls.normalize(source.repoURL())
                                .equals(RepoUrls.normalize(repo))));
    }

    private void print(List<Application> apps) {
        if (output.format() == OutputOption.Format.NAME) {
            apps.forEach(app -> terminal.out().println(app.key()));
            return;
        }
        Table table = new Table(output.format() == OutputOption.Format.WIDE ? COLUMNS : Arrays.copyOf(COLUMNS, NARROW));
        for (Application app : apps) {
            ApplicationSpec spec = app.spec();
            table.row(
                    app.key(),
                    spec.projectName(),
                    AppText.cluster(spec.destination()),
                    spec.destination().namespace(),
                    AppText.sync(app),
                    AppText.health(app),
                    AppText.policy(spec.syncPolicy()),
                    joined(app.status().conditions(), Condition::type),
                    joined(spec.allSources(), source -> RepoUrls.display(source.repoURL())),
                    joined(spec.allSources(), source -> source.chart().isEmpty() ? source.path() : source.chart()),
                    joined(spec.allSources(), AppText::target));
        }
        table.print(terminal);
    }

    private static <T> String joined(List<T> items, Function<T, String> text) {
        return items.stream().map(text).distinct().collect(Collectors.joining(","));
    }
}
