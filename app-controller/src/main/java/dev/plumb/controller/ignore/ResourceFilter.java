package dev.plumb.controller.ignore;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.config.YamlSettings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.text.Glob;
import java.util.List;
import java.util.Set;

/** The kinds that are neither watched nor synced: {@code resource.exclusions} and {@code resource.inclusions}. */
public final class ResourceFilter {
    private static final Set<String> NOISY_GROUPS = Set.of("events.k8s.io", "metrics.k8s.io");
    private static final Set<GroupKind> NOISY_KINDS =
            Set.of(new GroupKind("", "Event"), new GroupKind("coordination.k8s.io", "Lease"));

    private record Entry(List<String> apiGroups, List<String> kinds, List<String> clusters) {
        boolean concerns(String server) {
            return clusters.isEmpty() || Glob.TEXT.matchesAny(clusters, server);
        }

        boolean lists(GroupKind kind) {
            return (apiGroups.isEmpty() || Glob.TEXT.matchesAny(apiGroups, kind.group()))
                    && (kinds.isEmpty() || kinds.contains("*") || kinds.contains(kind.kind()));
        }
    }

    private final List<Entry> exclusions;
    private final List<Entry> inclusions;

    private ResourceFilter(Installation installation) {
        exclusions = entries(installation.settings(), "resource.exclusions");
        inclusions = entries(installation.settings(), "resource.inclusions");
    }

    /** Throws where either list cannot be read. */
    public static ResourceFilter of(Installation installation) {
        return installation.derive(ResourceFilter.class, ResourceFilter::new);
    }

    /** Inclusions restrict only the clusters that they concern. */
    public boolean excludes(GroupKind kind, String server) {
        if (NOISY_GROUPS.contains(kind.group()) || NOISY_KINDS.contains(kind) || lists(exclusions, kind, server)) {
            return true;
        }
        return !inclusions.isEmpty()
                && inclusions.stream().anyMatch(entry -> entry.concerns(server))
                && !lists(inclusions, kind, server);
    }

    private static boolean lists(List<Entry> entries, GroupKind kind, String server) {
        for (Entry entry : entries) {
            if (entry.lists(kind) && entry.concerns(server)) {
                return true;
            }
        }
        return false;
    }

    private static List<Entry> entries(Settings settings, String key) {
        return YamlSettings.read(settings, key, value -> Binder.readList(value, Entry.class));
    }
}
