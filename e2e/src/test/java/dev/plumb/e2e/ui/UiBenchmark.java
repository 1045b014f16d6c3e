package dev.plumb.e2e.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.SyncStatus;
import dev.plumb.controller.home.WatchedStore;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Scene;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * How soon the list of Applications shows, counted by the browser from the start of its navigation. The engine is a
 * process of its own, and has compared every Application. {@code -Dapplications} sets their number.
 */
@BrowserTest
class UiBenchmark {
    private static final int COUNT = Integer.getInteger("applications", 5000);
    private static final int OBJECTS_EACH = 5;
    private static final int LOADS = 7;
    private static final double TARGET_MILLIS = 1000;

    // What was there before this script ran counts as having come now, so each figure is an upper bound.
    private static final String TIME = """
        const painted = (selector) => new Promise((resolve) => {
          const look = () => (document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
          requestAnimationFrame(look);
        });
        return Promise.all([painted('a.name'), painted('.pager')]);""";

    @Test
    void theFirstPageOfALargeFleetShowsInUnderASecond(Scene shared) {
        Scene scene = shared.isolated();
        scene.engine().startProcess();
        createFleet(scene);
        Browser browser = Browser.shared()
                .visit(scene)
                .signIn("admin", scene.engine().adminPassword())
                .see(".pager", "of");

        System.out.printf("%d Applications, median and slowest of %d loads%n", COUNT, LOADS);
        double firstPage = measure(browser, "/applications");
        measure(browser, "/applications?sync=OutOfSync");
        assertThat(firstPage).isLessThan(TARGET_MILLIS);
    }

    private static double measure(Browser browser, String address) {
        List<JsonNode> loads = IntStream.range(0, LOADS)
                .mapToObj(i -> browser.open(address).run(TIME))
                .toList();
        double[] rows = loads.stream()
                .mapToDouble(load -> load.path(0).asDouble())
                .sorted()
                .toArray();
        double[] fleet = loads.stream()
                .mapToDouble(load -> load.path(1).asDouble())
                .sorted()
                .toArray();
        browser.see(".pager", String.format(Locale.ENGLISH, "of %,d", COUNT));
        System.out.printf(
                "%-30s first page %4.0f ms, %4.0f ms; with the summary %4.0f ms, %4.0f ms%n",
                address, rows[LOADS / 2], rows[LOADS - 1], fleet[LOADS / 2], fleet[LOADS - 1]);
        return rows[LOADS / 2];
    }

    private static void createFleet(Scene scene) {
        scene.repo()
                .commit(Scene.files(IntStream.range(0, OBJECTS_EACH)
                        .mapToObj(i -> Docs.configMap("part-" + i))
                        .toArray(Doc[]::new)));
        try (WatchedStore apps =
                WatchedStore.start(scene.kube(), ApiType.APPLICATION, Selection.in(scene.controlNamespace()))) {
            Set<String> compared = ConcurrentHashMap.newKeySet();
            CompletableFuture<Boolean> all = new CompletableFuture<>();
            apps.ready().join();
            apps.subscribe((before, after) -> {
                if (after.as(Application.class).status().sync().status() == SyncStatus.OUT_OF_SYNC
                        && compared.add(after.name().name())
                        && compared.size() == COUNT) {
                    all.complete(true);
                }
            });
            IntStream.range(0, COUNT).parallel().mapToObj(i -> "service-" + i).forEach(name -> scene.cluster()
                    .apply(scene.application()
                            .manual()
                            .named(name)
                            .label("team", "shop")
                            .set("spec.destination.namespace", name)));
            all.orTimeout(10, TimeUnit.MINUTES).join();
        }
    }
}
