package dev.plumb.repo.kustomize;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.KustomizeOptions;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.repo.render.RenderContext;
import dev.plumb.repo.render.TreeView;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the changes of an Application's {@code kustomize} block, with the results of {@code kustomize edit}. */
final class KustomizationEdits {
    private static final String KEEP = "*";
    private static final List<String> EDITED_FIELDS = List.of(
            "namePrefix",
            "nameSuffix",
            "images",
            "replicas",
            "labels",
            "commonLabels",
            "commonAnnotations",
            "namespace",
            "patches",
            "components");
    private static final Pattern IMAGE = Pattern.compile("((?:[^/@]*/)?[^:@]*)(?::([^@]*))?(?:@(.*))?");

    private final RenderContext context;
    private final String directory;
    private final KustomizeOptions options;

    KustomizationEdits(RenderContext context, String directory, KustomizeOptions options) {
        this.context = context;
        this.directory = directory;
        this.options = options;
    }

    void applyTo(ObjectNode kustomization) {
        respellFields(kustomization);
        putUnlessEmpty(kustomization, "namePrefix", options.namePrefix());
        putUnlessEmpty(kustomization, "nameSuffix", options.nameSuffix());
        setImages(kustomization);
        setByName(
                kustomization,
                "replicas",
                options.replicas().stream().map(KustomizationEdits::replica).toList());
        options.commonLabels().forEach((key, value) -> addLabel(kustomization, key, context.expand(value)));
        options.commonAnnotations().forEach((key, value) -> addAnnotation(kustomization, key, value));
        putUnlessEmpty(kustomization, "namespace", options.namespace());
        options.patches().forEach(patch -> list(kustomization, "patches").add(Binder.write(patch)));
        options.components().forEach(component -> addComponent(kustomization, component));
    }

    // Kustomize ignores the case of keys, so an edit under another spelling would replace a field or be lost to it.
    private static void respellFields(ObjectNode kustomization) {
        for (String written : List.copyOf(kustomization.propertyNames())) {
            EDITED_FIELDS.stream()
                    .filter(field -> field.equalsIgnoreCase(written) && !kustomization.has(field))
                    .forEach(field -> kustomization.set(field, kustomization.remove(written)));
        }
    }

    private void setImages(ObjectNode kustomization) {
        List<ObjectNode> images = options.images().stream()
                .map(image -> image(context.expand(image)))
                .toList();
        for (ObjectNode image : images) {
            JsonNode before = kustomization
                    .path("images")
                    .valueStream()
                    .filter(known -> known.path("name").equals(image.path("name")))
                    .findFirst()
                    .orElseGet(Json::object);
            for (String part : List.of("newName", "newTag", "digest")) {
                if (Json.text(image, part).equals(KEEP)) {
                    image.remove(part);
                    putUnlessEmpty(image, part, Json.text(before, part));
                }
            }
        }
        setByName(kustomization, "images", images);
    }

    private static ObjectNode image(String written) {
        String[] sides = written.split("=", -1);
        Matcher parts = IMAGE.matcher(sides[sides.length - 1]);
        if (sides.length > 2
                || !parts.matches()
                || (sides.length == 1 && parts.group(1).equals(written))) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "\"" + written + "\" in kustomize.images changes nothing",
                    "Write image:tag, image@digest or image=other:tag.");
        }
        ObjectNode image = Json.object().put("name", sides.length == 2 ? sides[0] : parts.group(1));
        putUnlessEmpty(image, "newName", sides.length == 2 ? parts.group(1) : "");
        putUnlessEmpty(image, "newTag", requireNonNullElse(parts.group(2), ""));
        putUnlessEmpty(image, "digest", requireNonNullElse(parts.group(3), ""));
        return image;
    }

    private static ObjectNode replica(KustomizeOptions.Replica replica) {
        String count = Json.text(replica.count());
        if (!count.matches("\\d{1,9}")) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "the count of " + replica.name() + " in kustomize.replicas is not a whole number",
                    "Correct it.");
        }
        return Json.object().put("name", replica.name()).put("count", Integer.parseInt(count));
    }

    /** Replaces the entries of the same names, and sorts the list by name. */
    private static void setByName(ObjectNode kustomization, String field, List<ObjectNode> entries) {
        if (!entries.isEmpty()) {
            Map<String, JsonNode> byName = new TreeMap<>();
            list(kustomization, field).forEach(entry -> byName.put(Json.text(entry, "name"), entry));
            entries.forEach(entry -> byName.put(Json.text(entry, "name"), entry));
            kustomization.putArray(field).addAll(byName.values());
        }
    }

    private void addLabel(ObjectNode kustomization, String key, String value) {
        if (options.labelIncludeTemplates() && !options.labelWithoutSelector()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "kustomize.labelIncludeTemplates needs labelWithoutSelector",
                    "Set both, or neither.");
        }
        ObjectNode labels = options.labelWithoutSelector()
                ? labelSetFor(kustomization, key)
                : Json.objectAt(kustomization, "commonLabels");
        if (labels.has(key) && !options.forceCommonLabels()) {
            throw alreadySet("label " + key, "forceCommonLabels");
        }
        labels.put(key, value);
    }

    /** The pairs of the entry of {@code labels} that has the wanted reach: one that holds the key, or else the first. */
    private ObjectNode labelSetFor(ObjectNode kustomization, String key) {
        ArrayNode sets = list(kustomization, "labels");
        ObjectNode chosen = sets.valueStream()
                .filter(set -> set.isObject()
                        && !Json.flag(set, "includeSelectors")
                        && Json.flag(set, "includeTemplates") == options.labelIncludeTemplates())
                .min(Comparator.comparing(set -> !set.path("pairs").has(key)))
                .map(ObjectNode.class::cast)
                .orElseGet(() -> sets.addObject().put("includeTemplates", options.labelIncludeTemplates()));
        return Json.objectAt(chosen, "pairs");
    }

    private void addAnnotation(ObjectNode kustomization, String key, String value) {
        ObjectNode annotations = Json.objectAt(kustomization, "commonAnnotations");
        if (annotations.has(key) && !options.forceCommonAnnotations()) {
            throw alreadySet("annotation " + key, "forceCommonAnnotations");
        }
        annotations.put(key, options.commonAnnotationsEnvsubst() ? context.expand(value) : value);
    }

    private void addComponent(ObjectNode kustomization, String component) {
        boolean skipped = options.ignoreMissingComponents()
                && RemoteAddress.parse(component).isEmpty()
                && context.own()
                        .find(TreeView.inside(directory, component, "the component"))
                        .isEmpty();
        if (!skipped
                && kustomization.path("components").valueStream().noneMatch(known -> Json.text(known)
                        .equals(component))) {
            list(kustomization, "components").add(component);
        }
    }

    private static ArrayNode list(ObjectNode kustomization, String field) {
        if (kustomization.get(field) instanceof ArrayNode items) {
            return items;
        } else if (kustomization.hasNonNull(field)) {
            throw new ProblemException(Reason.INVALID_INPUT, field + " is not a list", "Start each entry with a dash.");
        }
        return kustomization.putArray(field);
    }

    private static void putUnlessEmpty(ObjectNode node, String key, String value) {
        if (!value.isEmpty()) {
            node.put(key, value);
        }
    }

    private static ProblemException alreadySet(String what, String option) {
        return new ProblemException(
                Reason.INVALID_INPUT,
                "the " + what + " is already set here",
                "Set kustomize." + option + " to replace it.");
    }
}
