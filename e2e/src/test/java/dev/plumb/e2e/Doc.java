package dev.plumb.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.json.MergePatch;
import dev.plumb.api.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A manifest. Each method returns a changed copy.
 *
 * <p>A path is dotted: {@code spec.containers.0.image}. Brackets hold a key with dots, as in {@code
 * metadata.labels[example.com/team]}, or pick a list's item, as in {@code status.resources[name=web].status}.
 */
public final class Doc implements Supplier<ObjectNode> {
    private static final Pattern STEP = Pattern.compile("\\[([^]]*)]|([^.\\[]+)");

    private final ObjectNode tree;

    private Doc(ObjectNode tree) {
        this.tree = tree;
    }

    public static Doc of(JsonNode tree) {
        return new Doc((ObjectNode) tree.deepCopy());
    }

    public static Doc yaml(String text) {
        return of(Yaml.read(text, "the test's YAML"));
    }

    /** Every document in a file, or in a folder's YAML files. */
    public static List<Doc> readAll(Path path) {
        try (Stream<Path> files = Files.walk(path, 1)) {
            var documents = new ArrayList<Doc>();
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> file.equals(path) || file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList()) {
                documents.addAll(parseAll(Files.readString(file)));
            }
            return documents;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Doc> parseAll(String stream) {
        return Yaml.readAll(stream.getBytes(UTF_8), "the test's YAML").stream()
                .map(document -> of(document.value()))
                .toList();
    }

    /** The node at a path, or a missing node. */
    public static JsonNode dig(JsonNode root, String path) {
        JsonNode node = root;
        for (String step : steps(path)) {
            node = child(node, step);
        }
        return node;
    }

    /** Applies a merge patch, given as YAML or as a tree. */
    public Doc with(Object patch) {
        return new Doc(MergePatch.apply(get(), patch(patch)));
    }

    /** Sets a path to text, a number, a list, a map or a tree. Null removes it. */
    public Doc set(String path, Object value) {
        ObjectNode copy = get();
        List<String> steps = steps(path);
        JsonNode parent = copy;
        for (String step : steps.subList(0, steps.size() - 1)) {
            parent = parent instanceof ObjectNode object && !object.hasNonNull(step)
                    ? object.putObject(step)
                    : child(parent, step);
        }
        String last = steps.get(steps.size() - 1);
        if (parent instanceof ArrayNode array) {
            array.set(Integer.parseInt(last), tree(value));
        } else if (value == null) {
            ((ObjectNode) parent).remove(last);
        } else {
            ((ObjectNode) parent).set(last, tree(value));
        }
        return new Doc(copy);
    }

    public Doc without(String path) {
        return set(path, null);
    }

    public Doc named(String name) {
        return set("metadata.name", name);
    }

    public Doc in(String namespace) {
        return set("metadata.namespace", namespace);
    }

    public Doc label(String key, String value) {
        return set("metadata.labels[" + key + "]", value);
    }

    public Doc annotate(String key, String value) {
        return set("metadata.annotations[" + key + "]", value);
    }

    /** {@code argo("sync-wave", "1")} sets the annotation argocd.argoproj.io/sync-wave. */
    public Doc argo(String key, String value) {
        return annotate("argocd.argoproj.io/" + key, value);
    }

    public Doc finalizers(String... names) {
        return set("metadata.finalizers", List.of(names));
    }

    /** An Application without automated sync. */
    public Doc manual() {
        return without("spec.syncPolicy.automated");
    }

    public Doc syncOptions(String... options) {
        return set("spec.syncPolicy.syncOptions", List.of(options));
    }

    public String name() {
        return text("metadata.name");
    }

    public String kind() {
        return text("kind");
    }

    public String text(String path) {
        return Json.text(dig(tree, path));
    }

    @Override
    public ObjectNode get() {
        return tree.deepCopy();
    }

    /** As YAML. */
    @Override
    public String toString() {
        return Yaml.write(tree);
    }

    static JsonNode patch(Object patch) {
        return patch instanceof String text ? Yaml.read(text, "the test's patch") : tree(patch);
    }

    static JsonNode tree(Object value) {
        if (value instanceof Doc doc) {
            return doc.get();
        }
        return value instanceof Enum<?> || value instanceof Record
                ? Binder.tree(value)
                : JsonMapper.shared().valueToTree(value);
    }

    private static List<String> steps(String path) {
        return STEP.matcher(path)
                .results()
                .map(step -> requireNonNullElse(step.group(1), step.group(2)))
                .toList();
    }

    private static JsonNode child(JsonNode node, String step) {
        if (!node.isArray()) {
            return node.path(step);
        }
        String[] test = step.split("=", 2);
        return test.length == 1
                ? node.path(Integer.parseInt(step))
                : node.valueStream()
                        .filter(item -> Json.text(item, test[0]).equals(test[1]))
                        .findFirst()
                        .orElse(MissingNode.getInstance());
    }
}
