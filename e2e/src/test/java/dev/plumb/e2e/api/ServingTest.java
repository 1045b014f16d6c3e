package dev.plumb.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@LabTest
class ServingTest {
    @Test
    void underARootPathEachChangeIsLoggedWithWhoMadeItAndNoCredential(Scene outer) {
        Scene scene = outer.isolated();
        scene.settings("argocd-cmd-params-cm", Map.of("server.rootpath", "/cd/"));
        Api.grant(scene, "g, ada, role:admin", "ada");
        scene.engine().startProcess("--components", "api-server", "--log-format", "json");
        Api ada = Api.account(scene, "ada").at(scene.engine().url() + "/cd");

        ada.post("/repocreds", Map.of("url", "https://git.example/a", "username", "ci", "password", "hunter2"))
                .ok();
        String key = ada.post("/account/ada/token", Map.of("id", "one\nforged")).at("token");

        String log = Wait.until(
                "the last entry",
                scene.engine().process()::output,
                text -> text.contains("API key") && text.endsWith("\n"));
        List<JsonNode> entries = log.lines()
                .filter(line -> line.startsWith("{"))
                .map(Json::parse)
                .toList();
        assertThat(entries.stream().map(entry -> Json.text(entry, "msg")))
                .contains("ada added repo-creds https://git.example/a", "ada created API key one forged of ada");
        assertThat(entries.stream().map(entry -> Json.text(entry, "level").toLowerCase(Locale.ROOT)))
                .as(log)
                .containsOnly("info");
        assertThat(log).doesNotContain("hunter2", key);
    }
}
