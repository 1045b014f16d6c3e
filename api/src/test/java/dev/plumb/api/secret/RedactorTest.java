package dev.plumb.api.secret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.yaml.Yaml;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class RedactorTest {
    private static ObjectNode secret(String fields) {
        return (ObjectNode) Yaml.read("{apiVersion: v1, kind: Secret, " + fields + "}", "secret");
    }

    @Test
    void equalValuesLookEqualAndDifferentOnesDiffer() {
        ObjectNode live = secret("data: {same: aHVudGVyMg==, changed: b2xk}");

        var masked =
                Redactor.maskTogether(Arrays.asList(live, null, secret("stringData: {same: hunter2, changed: new}")));

        assertThat(masked.get(1)).isNull();
        assertThat(masked.get(0).at("/data/same")).isEqualTo(masked.get(2).at("/stringData/same"));
        assertThat(masked.get(0).at("/data/changed")).isNotEqualTo(masked.get(2).at("/stringData/changed"));
        assertThat(masked.toString()).doesNotContain("hunter2", "aHVudGVyMg", "b2xk", "new");
        assertThat(Json.text(live, "data", "changed")).isEqualTo("b2xk");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data: hunter2",
                "stringData: [hunter2]",
                "stringData: {k: {nested: hunter2}}",
                "metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}"
            })
    void masksAValueWhereverItStands(String fields) {
        ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
        list.putArray("items").add(secret(fields));

        assertThat(Redactor.mask(secret(fields)).toString()).doesNotContain("hunter2");
        assertThat(Redactor.mask(list).toString()).doesNotContain("hunter2");
    }

    @Test
    void leavesOtherKindsAlone() {
        ObjectNode map = secret("data: {k: visible}").put("kind", "ConfigMap");

        assertThat(Json.text(Redactor.mask(map), "data", "k")).isEqualTo("visible");
        assertThat(Redactor.scrub("visible", map)).isEqualTo("visible");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        stringData: {k: hunter2}    | got "aHVudGVyMg==" and hunter2      | got "*****" and *****
        data: {k: aHVudGVyMg==}     | bad value hunter2                   | bad value *****
        stringData: {pin: 4711}     | expected string, got {Value:4711}   | expected string, got {Value:*****}
        stringData: {k: a}          | invalid data "a"                    | invalid data "*****"
        stringData: {k: x"y<z}      | in x\\"y\\u003cz                    | in *****
        data: {k: aGk=}             | value: []byte{0x68, 0x69}: bad      | value: *****: bad
        """)
    void takesASecretsValuesOutOfAMessage(String fields, String message, String expected) {
        assertThat(Redactor.scrub(message, secret(fields))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        cannot reach https://me:p@ss@host/repo   | cannot reach https://*****@host/repo
        https://token@host/repo                  | https://*****@host/repo
        ssh://git@host/repo                      | ssh://git@host/repo
        oci://host/chart@sha256:1                | oci://host/chart@sha256:1
        ?key=top+secret%21                       | ?key=*****
        """)
    void takesCredentialsOutOfText(String message, String expected) {
        assertThat(Redactor.scrubText(message, List.of("top secret!", ""))).isEqualTo(expected);
    }
}
