package dev.plumb.controller.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.sandbox.receiver.Receiver;
import dev.plumb.sandbox.receiver.Receiver.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class OutboxTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Receiver receiver = new Receiver();
    private final Outbox outbox = new Outbox();
    private final List<String> delivered = new CopyOnWriteArrayList<>();
    private final Service hook = service("webhook", "hook", "retryWaitMin: 1");

    private final class Note implements Letter {
        private final Service service;
        private final String text;

        Note(Service service, String text) {
            this.service = service;
            this.text = text;
        }

        @Override
        public Optional<Service> service() {
            return Optional.of(service);
        }

        @Override
        public ObjectNode compose(Service by) {
            return by.compose(new Content("", text, Content.Markup.PLAIN, Json.object()));
        }

        @Override
        public void delivered() {
            delivered.add(text);
        }

        @Override
        public void failed(Problem problem) {}
    }

    @AfterEach
    void stop() {
        receiver.close();
        outbox.close();
    }

    private Service service(String type, String name, String more) {
        return Services.of(
                type, name, Yaml.read("{url: '" + receiver.url() + "/" + name + "', " + more + "}", "settings"));
    }

    private void post(String name, Service service, String text) {
        outbox.add(name, service, "", new Note(service, text));
    }

    @Test
    void anOutageIsWaitedOutInOrder() {
        receiver.answer(request -> Reply.status(receiver.requests().size() <= 3 ? 503 : 200));

        Stream.of("a", "b").forEach(text -> post("hook", hook, text));

        await().untilAsserted(() -> assertThat(delivered).containsExactly("a", "b"));
        assertThat(receiver.requests()).map(Receiver.Request::body).containsExactly("a", "a", "a", "a", "b");
    }

    @Test
    void neitherASlowReceiverNorARefusedLetterHoldsUpOthers() {
        var release = new CompletableFuture<Reply>();
        receiver.answer(request -> request.body().equals("slow")
                ? release.join()
                : Reply.status(request.body().equals("refused") ? 400 : 200));

        post("slow", service("webhook", "slow", ""), "slow");
        Stream.of("refused", "fine").forEach(text -> post("hook", hook, text));

        await().untilAsserted(() -> assertThat(delivered).containsExactly("fine"));
        release.complete(Reply.ok(""));
    }

    @Test
    void aSlowServiceHoldsUpNoOtherTeamsOfTheSameName() {
        var release = new CompletableFuture<Reply>();
        receiver.answer(request -> request.body().equals("slow") ? release.join() : Reply.status(200));
        post("bank/hook", hook, "slow");
        post("shop/hook", hook, "fine");

        await().untilAsserted(() -> assertThat(delivered).containsExactly("fine"));
        release.complete(Reply.ok(""));
    }

    @Test
    void aFloodReachesARobotWholeInFewMessages() {
        var release = new CompletableFuture<Reply>();
        receiver.answer(request -> release.join());
        Service robot = service("wecom", "robot", "");
        List<String> texts = IntStream.range(0, 500)
                .mapToObj(i -> "application-" + i + " is deployed")
                .toList();

        texts.forEach(text -> post("robot", robot, text));
        release.complete(Reply.ok("{\"errcode\":0}"));

        await().untilAsserted(() -> assertThat(delivered).isEqualTo(texts));
        assertThat(receiver.accepted())
                .hasSizeLessThanOrEqualTo(20)
                .flatMap(body ->
                        List.of(Json.text(Json.parse(body), "text", "content").split("\n\n")))
                .isEqualTo(texts);
    }

    @Test
    void theTwentyFirstMessageOfAMinuteWaits() {
        Lane lane = new Lane(20);
        IntStream.range(0, 20).forEach(second -> lane.sent(START.plusSeconds(second)));
        Stream.of("a", "b").forEach(text -> lane.add(new Note(hook, text)));

        assertThat(lane.due(START.plusSeconds(60))).isEmpty();
        assertThat(lane.nextAttempt()).contains(START.plusSeconds(61));
        assertThat(lane.due(START.plusSeconds(61))).hasSize(2);
    }

    @Test
    void aPauseThatTheReceiverAskedForOutlastsAChangeOfSettings() {
        Lane lane = new Lane(20);
        Note note = new Note(hook, "a");
        lane.add(note);

        lane.failed(note, hook, DeliveryFailure.throttled("too fast", Duration.ofMinutes(10)), START);
        lane.hurry();

        assertThat(lane.nextAttempt()).contains(START.plusSeconds(600));
    }

    @Test
    void aLetterThatAlwaysBreaksItsReceiverStepsAside() {
        Lane lane = new Lane(Integer.MAX_VALUE);
        Note poison = new Note(hook, "poison");
        Note next = new Note(hook, "next");
        Stream.of(poison, next).forEach(lane::add);

        IntStream.range(0, 5).forEach(attempt -> lane.failed(poison, hook, DeliveryFailure.unavailable("500"), START));

        assertThat(lane.due(START.plusSeconds(60))).containsExactly(next);
    }
}
