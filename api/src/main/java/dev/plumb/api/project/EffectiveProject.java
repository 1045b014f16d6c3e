package dev.plumb.api.project;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.Clusters;
import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.config.YamlSettings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Destination;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.text.LabelSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Adds to a stored project what scoped Secrets and global projects give it. */
final class EffectiveProject {
    private static final List<String> INHERITED = List.of(
            "sourceRepos",
            "destinations",
            "syncWindows",
            "clusterResourceWhitelist",
            "clusterResourceBlacklist",
            "namespaceResourceWhitelist",
            "namespaceResourceBlacklist");

    private record Global(String projectName, @Nullable ObjectNode labelSelector) {}

    private EffectiveProject() {}

    static AppProject of(Installation installation, AppProject stored) {
        ObjectNode spec = Binder.write(stored.spec());
        for (Installation.Data repository : installation.secretsOfType("repository")) {
            if (repository.get("project").strip().equals(stored.name())) {
                spec.withArrayProperty("sourceRepos").add(repository.get("url").strip());
            }
        }
        for (Cluster cluster : scopedClusters(installation, stored.name())) {
            for (String namespace : cluster.namespaces().isEmpty() ? List.of("*") : cluster.namespaces()) {
                spec.withArrayProperty("destinations")
                        .add(Binder.write(new Destination(cluster.server(), "", namespace)));
            }
        }
        for (AppProject global : globalProjects(installation, stored)) {
            ObjectNode inherited = Binder.write(global.spec());
            INHERITED.forEach(list -> inherited.path(list).forEach(entry -> spec.withArrayProperty(list)
                    .add(entry)));
        }
        return new AppProject(stored.metadata(), Binder.read(spec, AppProject.Spec.class), stored.status());
    }

    static List<Cluster> scopedClusters(Installation installation, String project) {
        return Clusters.of(installation).all().stream()
                .filter(cluster -> cluster.project().equals(project))
                .toList();
    }

    /** The list ends at an entry with a bad selector, or at a matching one whose project is missing. */
    static List<AppProject> globalProjects(Installation installation, AppProject stored) {
        List<AppProject> found = new ArrayList<>();
        for (Global entry : entries(installation.settings())) {
            ObjectNode selector = entry.labelSelector();
            if (entry.projectName().equals(stored.name())) {
                continue;
            }
            try {
                if (selector != null
                        && !LabelSelector.of(selector).matches(stored.metadata().labels())) {
                    continue;
                }
            } catch (ProblemException e) {
                break;
            }
            Optional<AppProject> global = installation.project(entry.projectName());
            if (global.isEmpty()) {
                break;
            }
            found.add(global.get());
        }
        return found;
    }

    // A global project may hold deny rules, so a list that cannot be read is an error and not an empty list.
    private static List<Global> entries(Settings settings) {
        return YamlSettings.read(settings, "globalProjects", value -> Binder.readList(value, Global.class));
    }
}
