package dev.plumb.cli.preview;

import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.repo.tree.SourceTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Finds the Applications and ApplicationSets that a commit spells out in its files. */
final class Roots {
    private static final Pattern MANIFEST = Pattern.compile(".*\\.(ya?ml|json)");

    /** @param faults by path, the files that seem to define some but cannot be read */
    record Found(List<Definition> definitions, Map<String, Problem> faults) {}

    private final SourceTree tree;
    private final Clues clues;
    private final String namespace;
    private final Found found = new Found(new ArrayList<>(), new TreeMap<>());

    private Roots(SourceTree tree, Clues clues, String namespace) {
        this.tree = tree;
        this.clues = clues;
        this.namespace = namespace;
    }

    /** @param paths files and directories; one that this commit lacks is passed over */
    static Found find(SourceTree tree, List<String> paths, Clues clues, String namespace) {
        Roots roots = new Roots(tree, clues, namespace);
        for (String path : paths) {
            tree.entry(path).ifPresent(entry -> {
                if (entry.isFile()) {
                    roots.read(entry);
                } else {
                    roots.search(entry);
                }
            });
        }
        return roots.found;
    }

    private void search(SourceTree.Entry directory) {
        List<SourceTree.Entry> entries = tree.list(directory.path());
        boolean isChart = entries.stream().anyMatch(entry -> entry.name().equals("Chart.yaml"));
        for (SourceTree.Entry entry : entries) {
            if (entry.kind() == SourceTree.Kind.DIRECTORY
                    && !(isChart && entry.name().equals("templates"))) {
                search(entry);
            } else if (entry.isFile() && MANIFEST.matcher(entry.name()).matches() && clues.namesTheKind(tree, entry)) {
                read(entry);
            }
        }
    }

    private void read(SourceTree.Entry file) {
        try {
            for (Yaml.Document document : Yaml.readAll(Clues.read(tree, file), file.path())) {
                JsonNode items = document.value().path("items");
                for (JsonNode object : items.isArray() ? items : List.of(document.value())) {
                    // One with no destination or generators is a Kustomize patch.
                    if (object.path("spec").has("destination")
                            || object.path("spec").has("generators")) {
                        Definition.of(object, namespace, null).ifPresent(found.definitions()::add);
                    }
                }
            }
        } catch (ProblemException e) {
            found.faults().put(file.path(), e.problem());
        }
    }
}
