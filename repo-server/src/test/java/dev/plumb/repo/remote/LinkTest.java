package dev.plumb.repo.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSocket;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LinkTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The peer neither reads nor writes, as on a node that is cut off. The larger call overfills the socket's buffers. */
    @ParameterizedTest
    @ValueSource(ints = {1, 16_000_000})
    void aPeerThatFallsSilentIsGivenUpHoweverMuchIsLeftToSend(int size, @TempDir Path folder) throws IOException {
        SharedKey key = SharedKey.readOrCreate(folder.resolve("key"));
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket listener = key.forServer().getServerSocketFactory().createServerSocket(0, 1, loopback);
                Link link = new Link(
                        (unused, method, body) -> new CompletableFuture<>(),
                        Runnable::run,
                        cause -> new ProblemException(Reason.UNAVAILABLE, cause.toString(), ""))) {
            var socket = (SSLSocket) key.forClient().getSocketFactory().createSocket(loopback, listener.getLocalPort());
            CompletableFuture<JsonNode> reply = link.call(Wire.Method.FILES, new Wire.Paths(List.of("a".repeat(size))));
            var peerIsReady = new CompletableFuture<Void>();
            link.start(
                    () -> {
                        socket.startHandshake();
                        peerIsReady.join();
                        return socket;
                    },
                    Duration.ofSeconds(2));

            try (var peer = (SSLSocket) listener.accept()) {
                peer.startHandshake();
                peerIsReady.complete(null);

                assertThat(reply).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("silent for 2 s");
                Awaitility.await().atMost(PATIENCE).until(socket::isClosed);
            }
        }
    }
}
