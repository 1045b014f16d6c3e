package dev.plumb.repo.render;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What every manifest must have before anything is compared with it. */
final class ManifestRules {
    private static final JsonPointer METADATA = JsonPointer.compile("/metadata");
    private static final List<JsonPointer> WORKLOAD_METADATA = Stream.of(
                    "/spec/template/metadata", "/spec/jobTemplate/metadata", "/spec/jobTemplate/spec/template/metadata")
            .map(JsonPointer::compile)
            .toList();
    private static final String QUOTE = "Put the value in quotes.";

    private final ObjectNode object;
    private final ManifestCollector.Locator locator;

    private ManifestRules(ObjectNode object, ManifestCollector.Locator locator) {
        this.object = object;
        this.locator = locator;
    }

    /** Checks a document, and tidies its empty metadata as kubectl would. */
    static ObjectNode check(JsonNode document, ManifestCollector.Locator locator) {
        if (!(document instanceof ObjectNode object)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    locator.apply(JsonPointer.empty()) + ": this is not a Kubernetes object",
                    "Write a map with apiVersion, kind and metadata.");
        }
        new ManifestRules(object, locator).checkAll();
        return object;
    }

    private void checkAll() {
        require("kind");
        require("apiVersion");
        if (!(object.get("metadata") instanceof ObjectNode metadata)) {
            throw invalid(METADATA, "has no metadata.name", "Add it, and check its indentation.");
        }
        for (String key : List.of("name", "generateName", "namespace")) {
            if (metadata.path(key).isNull()) {
                metadata.remove(key);
            } else if (metadata.has(key) && !metadata.path(key).isString()) {
                throw invalid(METADATA.appendProperty(key), "has a metadata." + key + " that is not a string", QUOTE);
            }
        }
        if (Json.text(metadata, "name").isEmpty()
                && Json.text(metadata, "generateName").isEmpty()) {
            throw invalid(METADATA, "has no metadata.name", "Add it, or metadata.generateName.");
        }
        checkStringMaps(METADATA);
        String apiVersion = Json.text(object, "apiVersion");
        if (apiVersion.startsWith("apps/") || apiVersion.startsWith("batch/")) {
            WORKLOAD_METADATA.forEach(this::checkStringMaps);
        }
    }

    private void require(String key) {
        if (!object.path(key).isString() || Json.text(object, key).isBlank()) {
            throw invalid(JsonPointer.empty().appendProperty(key), "has no " + key, "Add it, and check its spelling.");
        }
    }

    private void checkStringMaps(JsonPointer at) {
        if (object.at(at) instanceof ObjectNode metadata) {
            for (String field : List.of("labels", "annotations")) {
                if (metadata.get(field) instanceof ObjectNode entries) {
                    checkValues(entries, at, field);
                } else if (metadata.hasNonNull(field)) {
                    throw invalid(
                            at.appendProperty(field),
                            "has " + field + " that are not a map",
                            "Write each as key: value.");
                } else {
                    metadata.remove(field);
                }
            }
        }
    }

    private void checkValues(ObjectNode entries, JsonPointer metadata, String field) {
        for (var entry : entries.properties()) {
            JsonNode value = entry.getValue();
            if (value.isNull()) {
                entry.setValue(JsonNodeFactory.instance.stringNode(""));
            } else if (!value.isString()) {
                String type = value.isNumber() ? "a number" : value.isBoolean() ? "a boolean" : "a list or map";
                throw invalid(
                        metadata.appendProperty(field).appendProperty(entry.getKey()),
                        "has " + type + " under the key " + entry.getKey() + " of its " + field
                                + ", where a string must be",
                        QUOTE);
            }
        }
    }

    private ProblemException invalid(JsonPointer field, String cause, String remedy) {
        String name = (Json.text(object, "kind") + " " + Json.text(object, "metadata", "name")).strip();
        return new ProblemException(
                Reason.INVALID_INPUT,
                locator.apply(field) + ": " + (name.isEmpty() ? "the object" : name) + " " + cause,
                remedy);
    }
}
