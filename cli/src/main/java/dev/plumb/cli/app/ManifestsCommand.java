package dev.plumb.cli.app;

import dev.plumb.api.inspect.Inspection;
import dev.plumb.api.inspect.Inspector;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.secret.Redactor;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.cli.backend.Applications;
import dev.plumb.cli.backend.Conditions;
import dev.plumb.cli.option.OutputOption;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "manifests", description = "Print an Application's objects, with Secret values masked.")
final class ManifestsCommand implements Callable<Integer> {
    enum Side {
        GIT,
        LIVE
    }

    private final Terminal terminal;

    @Mixin
    Subject subject;

    @Mixin
    ContentOptions content = new ContentOptions();

    @Mixin
    OutputOption output;

    @Option(names = "--source", paramLabel = "SIDE", description = "git (the default) or live.")
    Side side = Side.GIT;

    ManifestsCommand(Terminal terminal) {
        this.terminal = terminal;
        this.subject = new Subject(terminal);
        this.output = new OutputOption(terminal);
    }

    @Override
    public Integer call() {
        return subject.run((apps, applications) -> {
            ArrayNode objects = Json.array();
            apps.forEach(app -> objects.addAll(objects(app, applications)));
            if (output.format() == OutputOption.Format.JSON) {
                output.print(objects, () -> {});
            } else {
                objects.forEach(object -> terminal.out().append("---\n").append(Yaml.write(object)));
            }
            return Exit.OK;
        });
    }

    private List<ObjectNode> objects(Application app, Applications applications) {
        List<String> local = content.localManifests(app, applications);
        if (side == Side.LIVE) {
            Inspection inspection = applications.compare(
                    app, new Inspector.Wanted(content.revisions(app), Freshness.since(Instant.now()), local));
            Conditions.requireNoError(app, inspection.status().conditions());
            return inspection.items().stream()
                    .flatMap(item -> Stream.ofNullable(item.live()))
                    .toList();
        }
        return local.isEmpty()
                ? applications.manifests(app, content.revisions(app))
                : local.stream().map(Json::parseObject).map(Redactor::mask).toList();
    }
}
