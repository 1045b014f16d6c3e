package dev.plumb.controller.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TurnstileTest {
    private record Job(CompletableFuture<Void> turn, CompletableFuture<Void> end) {}

    private final Queue<String> started = new ConcurrentLinkedQueue<>();
    private Turnstile turnstile = new Turnstile("test", 2, Duration.ofHours(1));

    @CanIgnoreReturnValue
    private List<Job> enter(String line, String... names) {
        return Stream.of(names)
                .map(name -> {
                    Job job = new Job(new CompletableFuture<>(), new CompletableFuture<>());
                    var unused = job.turn().thenRun(() -> started.add(name));
                    turnstile.enter(line, job.turn(), job.end());
                    return job;
                })
                .toList();
    }

    private void awaitStarted(String... names) {
        await().untilAsserted(() -> assertThat(List.copyOf(started)).isEqualTo(List.of(names)));
    }

    @Test
    void aFullLineWaitsInOrderAndHoldsUpNoOther() {
        List<Job> jobs = enter("busy", "a", "b", "c", "d");
        enter("quiet", "other");
        awaitStarted("a", "b", "other");

        jobs.get(1).end().complete(null);
        awaitStarted("a", "b", "other", "c");

        jobs.get(0).end().complete(null);
        awaitStarted("a", "b", "other", "c", "d");
    }

    @Test
    void workThatSkipsTheLineTakesNoPlaceInIt() {
        List<Job> jobs = enter("busy", "a", "b", "hurried", "last");
        awaitStarted("a", "b");

        jobs.get(2).turn().complete(null);
        awaitStarted("a", "b", "hurried");

        jobs.get(0).end().complete(null);
        awaitStarted("a", "b", "hurried", "last");
    }

    @Test
    void workThatHangsStopsHoldingUpItsLine() {
        turnstile = new Turnstile("test", 1, Duration.ofMillis(1));
        List<Job> jobs = enter("busy", "stuck", "next");
        awaitStarted("stuck", "next");
        assertThat(jobs.get(0).end()).isNotDone();
    }

    @Test
    void aLongLineOfInstantWorkDrains() {
        String[] names = IntStream.range(0, 20_000).mapToObj(String::valueOf).toArray(String[]::new);
        List<Job> jobs = enter("busy", names);
        jobs.subList(2, jobs.size()).forEach(job -> job.end().complete(null));
        jobs.get(0).end().complete(null);
        awaitStarted(names);
    }
}
