package dev.plumb.server.grpc;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.yaml.Yaml;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The few types whose JSON is not an object of their message's fields. */
final class WellKnown {
    private WellKnown() {}

    /** From a value as REST has it to its message's fields. */
    static JsonNode toFields(String type, JsonNode value) {
        return switch (type) {
            case "Time" -> {
                // Go writes a time that is not set as the empty string.
                Instant time = Json.text(value).isEmpty()
                        ? Instant.EPOCH
                        : OffsetDateTime.parse(Json.text(value)).toInstant();
                yield Json.object().put("seconds", time.getEpochSecond()).put("nanos", time.getNano());
            }
            case "Json" -> Json.object().put("raw", Base64.getEncoder().encodeToString(Json.bytes(value)));
            case "IntOrString" ->
                value.isNumber()
                        ? Json.object().set("intVal", value)
                        : Json.object().put("type", 1).set("strVal", value);
            case "IgnoredFields" -> Yaml.read(Json.text(value), "ignoreDifferences");
            default -> value;
        };
    }

    /** The other way. Missing where the fields stand for no value. */
    static JsonNode fromFields(String type, ObjectNode fields) {
        return switch (type) {
            case "Time" ->
                Json.number(fields, "seconds") > 0
                        ? Binder.tree(Instant.ofEpochSecond(
                                Math.min(Json.number(fields, "seconds"), Instant.MAX.getEpochSecond())))
                        : MissingNode.getInstance();
            case "Json" -> Json.parse(Base64.getDecoder().decode(Json.text(fields, "raw")));
            case "IntOrString" ->
                Json.number(fields, "type") == 0
                        ? Binder.tree(Json.number(fields, "intVal"))
                        : Binder.tree(Json.text(fields, "strVal"));
            default -> fields;
        };
    }
}
