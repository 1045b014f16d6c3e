package dev.plumb.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

@LabTest
class FirstSyncTest {
    @Test
    void aCommitGoesLiveAndTurnsHealthy(Scene scene) {
        AppProbe app =
                scene.deploy(Docs.deployment("web"), Docs.configMap("settings")).healthy();

        app.synced(scene.push(Docs.configMap("settings", "changed")));

        assertThat(scene.live("ConfigMap", "settings").text("data.key")).isEqualTo("changed");
        app.expect("status.resources[name=web].health.status", "Healthy");
    }
}
