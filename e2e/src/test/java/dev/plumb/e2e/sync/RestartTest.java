package dev.plumb.e2e.sync;

import static dev.plumb.e2e.Docs.configMap;
import static dev.plumb.e2e.Docs.job;
import static dev.plumb.e2e.Docs.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

@LabTest
class RestartTest {
    @Test
    void afterBeingKilledItRunsNoFinishedHookAgainAndStillKnowsWhatToPrune(Scene shared) {
        Scene scene = shared.isolated();
        scene.engine().startProcess();
        AppProbe app = scene.deploy(configMap("a"), service("old"));
        scene.push(
                job("first").argo("hook", "PreSync").set("spec.ttlSecondsAfterFinished", 0),
                job("second", "task:never").argo("hook", "PreSync").argo("sync-wave", "1"),
                configMap("a", "new"));
        Steps.says(app, "hook batch/Job/second");
        String second = scene.live("Job", "second").text("metadata.uid");
        scene.live("Job", "first").delete().gone();

        scene.engine().kill();
        Steps.finishPods(scene, "{phase: Succeeded}");
        scene.engine().startProcess();

        app.synced();
        assertThat(scene.live("Job", "first").exists()).isFalse();
        assertThat(scene.live("Job", "second").text("metadata.uid")).isEqualTo(second);
        assertThat(scene.engine().process().terminate(Duration.ofSeconds(10)))
                .as("SIGTERM stops it")
                .isTrue();

        Map<String, String> before = scene.versions("ConfigMap");
        scene.repo().delete("service-old.yaml", "job-first.yaml", "job-second.yaml");
        scene.engine().start();

        scene.live("Service", "old").gone();
        assertThat(scene.versions("ConfigMap")).isEqualTo(before);
    }
}
