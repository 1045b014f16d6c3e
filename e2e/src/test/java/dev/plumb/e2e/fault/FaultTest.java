package dev.plumb.e2e.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code -Dfaults=1000} makes it long, and {@code -Dseed} chooses other faults. */
@LabTest
@EnabledOnOs(value = OS.LINUX, disabledReason = "THE FAULT TEST WAS NOT RUN: it needs Linux's prlimit")
class FaultTest {
    private static final int FAULTS = Integer.getInteger("faults", 25);
    private static final long SEED = Long.getLong("seed", 1);
    private static final int APPLICATIONS = 50;
    private static final int FAULTS_PER_REPORT = 100;

    @Test
    void deletesNothingWrongRunsNoHookTwiceReleasesOnlyWhatIsApprovedAndConverges(Scene shared) throws Exception {
        Scene scene = shared.isolated(shared.ownWholeCluster());
        scene.settings(Map.of("timeout.reconciliation", "5s"));
        scene.settings(
                "argocd-cmd-params-cm",
                Map.of(
                        "controller.self.heal.backoff.cap.seconds",
                        "2",
                        "applicationsetcontroller.enable.progressive.syncs",
                        "true"));
        var releases = new GatedReleases(scene, new Random(SEED + 1));
        var fleet = new Fleet(scene, new Random(SEED), releases);
        var auditor = new Auditor(scene, fleet, releases);
        FaultProxy proxy = scene.closeLater(new FaultProxy(scene.cluster(), auditor));
        Path kubeconfig = scene.file("proxied-kubeconfig", proxy.kubeconfig());
        var saboteur = new Saboteur(
                scene, fleet, proxy, new Random(~SEED), () -> scene.engine().startProcess(kubeconfig));
        for (int i = 0; i < APPLICATIONS; i++) {
            fleet.addApplication();
        }
        saboteur.startPlumb().run();
        var unused = releases.promote(() -> {});

        var caused = new EnumMap<Fault, Integer>(Fault.class);
        int passed = 0;
        for (Fault fault : Fault.schedule(FAULTS, new Random(SEED))) {
            saboteur.cause(fault);
            caused.merge(fault, 1, Integer::sum);
            assertThat(auditor.offences())
                    .as("with seed %d, after %s", SEED, caused)
                    .isEmpty();
            passed++;
            if (passed % FAULTS_PER_REPORT == 0) {
                System.out.printf("Seed %d: no offence after %d of %d faults%n", SEED, passed, FAULTS);
            }
        }

        String amidFaults = releases.requests().toString();
        releases.finish(saboteur::kill);
        // A short run on a fast machine may not have come to a deletion yet.
        Wait.until("a deletion to judge", () -> {
            fleet.act();
            return auditor.deletions() > 0;
        });
        // Kubernetes' own controllers take up to a minute to return after their API server has.
        Wait.await()
                .atMost(Wait.LIMIT.multipliedBy(4))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(auditor.differences())
                        .as("with seed %d", SEED)
                        .isEmpty());

        assertThat(auditor.offences()).isEmpty();
        assertThat(auditor.hookRuns()).isPositive();

        assertThat(scene.engine().process().terminate(Duration.ofSeconds(10)))
                .as("SIGTERM stops it")
                .isTrue();
        System.out.printf(
                "Seed %d: %s, amid %d changes, %d deletions, %d hook runs and the requests %s%n",
                SEED, caused, fleet.actions(), auditor.deletions(), auditor.hookRuns(), amidFaults);
    }
}
