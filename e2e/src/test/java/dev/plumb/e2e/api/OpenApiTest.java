package dev.plumb.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@LabTest
class OpenApiTest {
    @Test
    void theDocumentDescribesTheRoutesAndRefersToNothingThatItLacks(Scene scene) {
        JsonNode document = Api.anonymous(scene).get("//openapi.json").ok();

        JsonNode list = Json.at(document, "paths", "/api/v1/applications", "get");
        assertThat(list.path("parameters").valueStream().map(parameter -> Json.text(parameter, "name")))
                .contains("selector", "limit", "continue", "fields");
        assertThat(Json.at(document, "components", "schemas", "SyncRequest", "properties")
                        .propertyNames())
                .contains("prune", "revision");
        assertThat(document.findValues("$ref")).isNotEmpty().allMatch(reference -> document.at(
                        reference.asString().substring(1))
                .isObject());
        assertThat(document.findValues("operationId")).doesNotHaveDuplicates();
    }
}
