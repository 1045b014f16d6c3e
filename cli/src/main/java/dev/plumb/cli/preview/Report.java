package dev.plumb.cli.preview;

import dev.plumb.api.json.Field;
import dev.plumb.api.model.ResourceKey;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The result of a preview, as {@code -o json} prints it. */
record Report(
        String base,
        String head,
        @Field(required = true) List<App> applications,
        List<String> warnings,
        List<String> errors) {

    /** @param definition the difference in the Application's own spec, if it has one on both sides */
    record App(
            String name,
            String namespace,
            Change change,
            String note,
            String definition,
            @Field(required = true) List<Resource> resources) {
        static final Comparator<App> DELETIONS_FIRST = Comparator.comparing((App app) -> app.change != Change.REMOVED)
                .thenComparing(app -> app.count(Change.REMOVED) == 0)
                .thenComparing(App::change)
                .thenComparing(App::name)
                .thenComparing(App::namespace);

        App {
            resources = resources.stream()
                    .sorted(Comparator.comparing(Resource::change).thenComparing(Resource::key))
                    .toList();
        }

        long count(Change wanted) {
            return resources.stream()
                    .filter(resource -> resource.change() == wanted)
                    .count();
        }

        /** Such as "1 removed, 2 modified". */
        String tally() {
            return Report.tally(resources.stream().map(Resource::change).toList(), "no objects differ");
        }
    }

    record Resource(String group, String kind, String namespace, String name, Change change, String note, String diff) {
        static Resource of(ResourceKey key, Change change, String note, String diff) {
            return new Resource(key.group(), key.kind(), key.namespace(), key.name(), change, note, diff);
        }

        ResourceKey key() {
            return new ResourceKey(group, kind, namespace, name);
        }
    }

    String summary() {
        String nothing = errors.isEmpty() ? "none changes" : "none could be shown to change";
        return "Applications: " + tally(applications.stream().map(App::change).toList(), nothing);
    }

    private static String tally(List<Change> changes, String ifNone) {
        return changes.isEmpty()
                ? ifNone
                : changes.stream()
                        .distinct()
                        .sorted()
                        .map(change -> Collections.frequency(changes, change) + " " + change)
                        .collect(Collectors.joining(", "));
    }
}
