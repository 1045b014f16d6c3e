package dev.plumb.cli.check;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.Installation;
import dev.plumb.api.inspect.SetExpander;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.ApplicationSpec;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.source.Freshness;
import dev.plumb.cli.check.Finding.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/** Expands an ApplicationSet as Plumb would, and holds the outcome against the Applications that it owns. */
record SetCheck(SetExpander expander, Installation installation, Freshness freshness, List<Application> applications) {
    private static final String KIND = ApiType.APPLICATION_SET.kind();

    Finding check(ObjectNode set) {
        ObjectMeta metadata = ObjectMeta.of(set);
        Map<String, ApplicationSpec> owned = new TreeMap<>();
        applications.stream()
                .filter(app -> app.metadata().ownerReferences().stream()
                        .anyMatch(owner -> owner.uid().equals(metadata.uid())))
                .forEach(app -> owned.put(app.name(), app.spec()));
        String name = metadata.objectName().toString();
        String stored = owned.size() + " applications";
        try {
            List<ObjectNode> generated =
                    expander.expand(Binder.read(set, ApplicationSet.class), installation, freshness);
            List<String> details =
                    differences(owned, generated.stream().map(Application::of).toList());
            return new Finding(
                    KIND,
                    name,
                    details.isEmpty() ? Result.SAME : Result.DIFFERENT,
                    stored,
                    generated.size() + " applications",
                    details);
        } catch (RuntimeException e) {
            return Finding.of(KIND, name, stored, Problem.of(e));
        }
    }

    private static List<String> differences(Map<String, ApplicationSpec> owned, List<Application> generated) {
        Set<String> left = new TreeSet<>(owned.keySet());
        List<String> details = new ArrayList<>();
        for (Application app : generated) {
            left.remove(app.name());
            ApplicationSpec stored = owned.get(app.name());
            if (stored == null) {
                details.add(app.name() + " is generated, but not stored");
            } else if (!essentials(stored).equals(essentials(app.spec()))) {
                details.add(app.name() + " is generated with another project, source or destination");
            }
        }
        left.forEach(name -> details.add(name + " is stored, but not generated"));
        return details;
    }

    // A rollout or an ignore rule may rightly keep the rest of the spec from the template.
    private static List<Object> essentials(ApplicationSpec spec) {
        List<List<String>> sources = spec.allSources().stream()
                .map(source -> List.of(source.repoURL(), source.path(), source.chart(), source.targetRevision()))
                .toList();
        return List.of(spec.projectName(), spec.destination(), sources);
    }
}
