package dev.plumb.server.application;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.yaml.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class StatusListsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                            | {}
            {resources: [{name: a, novel: 1}]}                            | {resources: [{name: a, novel: 1}]}
            {resources: [{name: 1}, null, 2, {name: a, novel: 1}]}        | {resources: [{name: a, novel: 1}]}
            {resources: [{health: {lastTransitionTime: yesterday}}]}      | {resources: []}
            {resources: none}                                             | {resources: []}
            {resources: {first: {name: a}}}                               | {resources: [{name: a}]}
            {history: [{id: 1}, {id: 2, deployedAt: "2030-01-31T12:00:00Z"}]} | {history: [{id: 2, deployedAt: "2030-01-31T12:00:00Z"}]}
            {operationState: {syncResult: {resources: [{images: one}]}}}  | {operationState: {syncResult: {resources: []}}}
            """)
    void onlyWhatCannotBeReadIsDropped(String stored, String shown) {
        ObjectNode application = Json.object().set("status", Yaml.read(stored, "stored"));

        boolean changed = StatusLists.dropUnreadable(application);

        assertThat(application.path("status")).isEqualTo(Yaml.read(shown, "shown"));
        assertThat(changed).isEqualTo(!stored.equals(shown));
    }
}
