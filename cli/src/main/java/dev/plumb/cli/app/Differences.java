package dev.plumb.cli.app;

import dev.plumb.api.inspect.Inspection;
import dev.plumb.api.json.Field;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.cli.backend.Conditions;
import dev.plumb.cli.terminal.Style.Colour;
import dev.plumb.cli.terminal.Terminal;
import dev.plumb.cli.terminal.UnifiedDiff;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How one Application's objects differ from what is desired. */
record Differences(
        String application,
        @Nullable SyncStatus status,
        @Field(required = true) List<Difference> resources) {
    /** @param change added, modified or removed */
    record Difference(
            String group, String kind, String namespace, String name, String change, String note, String diff) {}

    /** Fails where the comparison did, since an error is not the absence of differences. */
    static Differences of(Application app, Inspection inspection, Terminal terminal) {
        Conditions.requireNoError(app, inspection.status().conditions());
        inspection
                .status()
                .conditions()
                .forEach(condition -> terminal.warn(condition.type() + ": " + condition.message()));
        List<Difference> resources = inspection.items().stream()
                .filter(item -> item.modified() && !item.hook())
                .sorted(Comparator.comparing(Inspection.Item::key))
                .map(Differences::difference)
                .toList();
        return new Differences(app.name(), inspection.status().sync().status(), resources);
    }

    private static Difference difference(Inspection.Item item) {
        ResourceKey key = item.key();
        String path = key.groupKind() + "/" + key.objectName();
        String change = item.live() == null ? "added" : item.target() == null ? "removed" : "modified";
        String diff = UnifiedDiff.between("live/" + path, yaml(item.before()), "desired/" + path, yaml(item.after()));
        return new Difference(key.group(), key.kind(), key.namespace(), key.name(), change, item.note(), diff);
    }

    private static String yaml(@Nullable ObjectNode object) {
        return object == null ? "" : Yaml.write(Json.sorted(object));
    }

    boolean any() {
        return !resources.isEmpty() || status == SyncStatus.OUT_OF_SYNC;
    }

    void print(Terminal terminal) {
        for (Difference one : resources) {
            var key = new ResourceKey(one.group(), one.kind(), one.namespace(), one.name());
            terminal.out()
                    .println(terminal.style()
                            .paint(Colour.BOLD, "===== " + application + ": " + key + " (" + one.change() + ") ====="));
            one.note().lines().forEach(line -> terminal.out()
                    .println(terminal.style().paint(Colour.YELLOW, "# " + line)));
            UnifiedDiff.print(one.diff(), terminal);
        }
        if (resources.isEmpty() && any()) {
            terminal.out().println("===== " + application + ": the managed metadata of its namespace differs =====");
        }
    }
}
