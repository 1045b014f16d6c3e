package dev.plumb.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Ten clients list every Application while a sync runs. {@code -Dapps} and {@code -Dlists} set the size. */
@LabTest
class ApiBenchmark {
    private static final int APPLICATIONS = Integer.getInteger("apps", 1000);
    private static final int LISTS_PER_CLIENT = Integer.getInteger("lists", 100);
    private static final int CLIENTS = 10;
    private static final int SYNCED_OBJECTS = 50;
    private static final double MOST_MILLIS = 100;

    @Test
    void listingStaysQuickDuringASync(Scene shared) throws Exception {
        Scene scene = shared.isolated();
        scene.repo().commit("empty/.keep", "");
        for (int i = 0; i < APPLICATIONS - 1; i++) {
            scene.install(scene.application("empty").named("app-" + i));
        }
        Api.grant(scene, "p, reader, applications, get, default/*, allow", "reader");
        scene.engine().startProcess();
        AppProbe busy = scene.deploy(scene.application("busy"), objects(0));
        Api reader = Api.account(scene, "reader");
        Wait.await()
                .atMost(Duration.ofMinutes(5))
                .until(() -> reader.get("/applications")
                                .ok()
                                .path("items")
                                .valueStream()
                                .filter(app -> Json.text(app, "status", "sync", "status")
                                        .equals("Synced"))
                                .count()
                        == APPLICATIONS);

        ExecutorService threads = Executors.newCachedThreadPool();
        scene.closeLater(threads::shutdownNow);
        AtomicBoolean measuring = new AtomicBoolean(true);
        Future<Integer> syncs = threads.submit(() -> {
            int round = 0;
            while (measuring.get()) {
                busy.synced(scene.push(objects(++round)));
            }
            return round;
        });
        List<Double> tails = new ArrayList<>();
        for (String query :
                List.of("", "?fields=items.metadata.name,items.spec,items.status.sync,items.status.health")) {
            var unused = measure(threads, reader, query);
            double[] millis = measure(threads, reader, query);
            tails.add(percentile(millis, 99));
            System.out.printf(
                    "%d applications, %s, %d kB: p50 %.1f ms, p99 %.1f ms%n",
                    APPLICATIONS,
                    query.isEmpty() ? "whole" : "some fields",
                    list(reader, query) / 1000,
                    percentile(millis, 50),
                    percentile(millis, 99));
        }
        measuring.set(false);
        System.out.printf("meanwhile %d syncs of %d objects%n", syncs.get(), SYNCED_OBJECTS);
        assertThat(tails).allMatch(p99 -> p99 < MOST_MILLIS);
    }

    private static Map<String, Doc> objects(int round) {
        return IntStream.range(0, SYNCED_OBJECTS)
                .boxed()
                .collect(Collectors.toMap(i -> "busy/" + i + ".yaml", i -> Docs.configMap("c" + i, "round " + round)));
    }

    /** Each client asks again as soon as it has its answer. The times are sorted. */
    private static double[] measure(ExecutorService threads, Api api, String query) throws Exception {
        Callable<double[]> client = () -> {
            double[] millis = new double[LISTS_PER_CLIENT];
            for (int i = 0; i < millis.length; i++) {
                long start = System.nanoTime();
                assertThat(list(api, query)).isGreaterThan(APPLICATIONS * 100L);
                millis[i] = (System.nanoTime() - start) / 1e6;
            }
            return millis;
        };
        DoubleStream.Builder all = DoubleStream.builder();
        for (Future<double[]> times : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
            Arrays.stream(times.get()).forEach(all);
        }
        return all.build().sorted().toArray();
    }

    /** Reads the whole reply without decoding it, since the clients share the server's cores. Returns its size. */
    private static long list(Api api, String query) throws IOException {
        URLConnection connection =
                URI.create(api.url() + "/api/v1/applications" + query).toURL().openConnection(Proxy.NO_PROXY);
        api.headers().forEach(connection::setRequestProperty);
        try (InputStream body = connection.getInputStream()) {
            byte[] buffer = new byte[64 * 1024];
            long size = 0;
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                size += count;
            }
            return size;
        }
    }

    private static double percentile(double[] sorted, int percent) {
        return sorted[(int) Math.ceil(sorted.length * percent / 100.0) - 1];
    }
}
