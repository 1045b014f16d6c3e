package dev.plumb.cli.notify;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.DirectBackend;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.controller.notify.Audience;
import dev.plumb.controller.notify.Rehearsal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Renders a trigger's message for an Application, and sends it if asked. */
@Command(
        name = "test",
        description = "Show the message that a trigger sends for an Application, whether or not it holds now.")
final class NotifyTestCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "APP", description = "The Application, as NAME or NAMESPACE/NAME.")
    String application = "";

    @Parameters(index = "1", paramLabel = "TRIGGER", description = "A trigger, such as on-deployed.")
    String trigger = "";

    @Option(
            names = "--recipient",
            paramLabel = "SERVICE[:NAME]",
            description = "Address this one in place of the subscribers. Repeatable.")
    List<String> recipients = new ArrayList<>();

    @Option(names = "--send", description = "Send it too, once, and record nothing.")
    boolean send;

    @Mixin
    BackendOptions backend;

    @Mixin
    OutputOption output;

    NotifyTestCommand(Terminal terminal) {
        this.terminal = terminal;
        backend = new BackendOptions(terminal);
        output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        try (DirectBackend cluster = backend.direct()) {
            int slash = application.indexOf('/');
            var name = new ObjectName(
                    slash < 0 ? cluster.namespace() : application.substring(0, slash),
                    application.substring(slash + 1));
            var rehearsal = new Rehearsal(
                    cluster.installation(),
                    query -> cluster.repoServer().commit(query),
                    cluster.require(ApiType.APPLICATION, name));
            rehearsal.problems().forEach(this::warn);
            List<Rehearsal.Draft> drafts = audiences(rehearsal).stream()
                    .flatMap(audience -> rehearsal.drafts(audience).stream())
                    .toList();
            output.print(Binder.tree(drafts), () -> drafts.forEach(this::print));
            return send ? sendAll(rehearsal, drafts) : Exit.OK;
        }
    }

    private List<Audience> audiences(Rehearsal rehearsal) {
        List<Audience> audiences = recipients.isEmpty()
                ? rehearsal.subscribers(trigger, this::warn)
                : recipients.stream()
                        .map(text -> text.split(":", 2))
                        .map(parts -> new Audience(trigger, parts[0], parts.length > 1 ? parts[1] : ""))
                        .toList();
        if (audiences.isEmpty() && send) {
            throw new ProblemException(
                    Reason.FAILED_PRECONDITION,
                    "nobody has subscribed to " + trigger + " for " + application,
                    "Name someone with --recipient SERVICE:NAME.");
        }
        return audiences.isEmpty() ? List.of(new Audience(trigger, "", "")) : audiences;
    }

    private void print(Rehearsal.Draft draft) {
        String heading = draft.service().isEmpty()
                ? trigger + ", with no subscriber"
                : audienceOf(draft).toString();
        terminal.out().println("# " + heading + " (condition " + (draft.condition() + 1) + " " + draft.verdict() + ")");
        terminal.out().print(Yaml.write(draft.message()));
    }

    /** One receiver's failure does not keep the others from being tried. */
    private int sendAll(Rehearsal rehearsal, List<Rehearsal.Draft> drafts) {
        int exit = Exit.OK;
        for (Rehearsal.Draft draft : drafts) {
            try {
                rehearsal.send(draft);
                terminal.err().println("Sent " + audienceOf(draft));
            } catch (ProblemException e) {
                terminal.error(e.problem().text());
                exit = Exit.ERROR;
            }
        }
        return exit;
    }

    private static Audience audienceOf(Rehearsal.Draft draft) {
        return new Audience(draft.trigger(), draft.service(), draft.recipient());
    }

    private void warn(Problem problem) {
        terminal.warn(problem.text());
    }
}
