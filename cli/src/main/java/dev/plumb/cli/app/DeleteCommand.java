package dev.plumb.cli.app;

import dev.plumb.api.model.Application;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.request.Cascade;
import dev.plumb.cli.backend.Deadline;
import dev.plumb.cli.option.DurationConverter;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "delete", description = "Delete Applications and, unless --cascade=false, what they deployed.")
final class DeleteCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    AppOptions options;

    @Mixin
    Chooser chooser = new Chooser();

    @Option(
            names = "--cascade",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "With false, their objects stay.")
    boolean cascades = true;

    @Option(
            names = {"-p", "--propagation-policy"},
            paramLabel = "POLICY",
            description = "foreground (the default) or background.")
    String policy = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    @Option(names = "--wait", description = "Wait until they are gone.")
    boolean waits;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = DurationConverter.class,
            description = "How long to wait. Default: no limit.")
    Duration timeout = Duration.ZERO;

    DeleteCommand(Terminal terminal) {
        this.terminal = terminal;
        this.options = new AppOptions(terminal);
    }

    @Override
    public Integer call() {
        if (!cascades && !policy.isEmpty()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "--propagation-policy has no meaning with --cascade=false",
                    "Leave one of them out.");
        }
        Cascade cascade = cascades ? Cascade.withPolicy(policy) : Cascade.NONE;
        return options.run(applications -> {
            // All are read first, so that a mistyped name deletes none.
            List<Application> apps = chooser.choose(options, applications).stream()
                    .map(applications::get)
                    .map(Application::of)
                    .toList();
            if (!yes && !terminal.confirms(question(apps))) {
                terminal.err().println("Nothing was deleted.");
                return Exit.DIFFERENT;
            }
            for (Application app : apps) {
                applications.delete(app.key(), cascade);
                terminal.out()
                        .println("Application " + app.name()
                                + (cascades ? " is being deleted" : " deleted; its objects stay"));
            }
            if (waits) {
                Deadline deadline = Deadline.in(timeout);
                apps.forEach(app -> Deletions.await(applications, app.key(), deadline, terminal));
            }
            return Exit.OK;
        });
    }

    private String question(List<Application> apps) {
        int objects =
                apps.stream().mapToInt(app -> app.status().resources().size()).sum();
        return "Delete " + apps.stream().map(Application::name).collect(Collectors.joining(", "))
                + (cascades ? " and " + objects + " deployed object(s)?" : ", and leave what is deployed?");
    }
}
