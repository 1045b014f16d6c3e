package dev.plumb.server.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ProbeServerTest {
    @Test
    void isAliveAtOnceAndReadyOnlyWhenTold() throws Exception {
        AtomicBoolean ready = new AtomicBoolean();
        try (ProbeServer server = ProbeServer.start("127.0.0.1", 0, ready::get, () -> "up 1\n")) {
            assertThat(get(server, "/healthz").statusCode()).isEqualTo(200);
            assertThat(get(server, "/readyz").statusCode()).isEqualTo(503);
            ready.set(true);
            assertThat(get(server, "/readyz").statusCode()).isEqualTo(200);
            assertThat(get(server, "/metrics").body()).isEqualTo("up 1\n");
            assertThat(get(server, "/other").statusCode()).isEqualTo(404);
        }
    }

    @Test
    void namesTheFlagWhenItsPortIsTaken() {
        try (ProbeServer first = ProbeServer.start("127.0.0.1", 0, () -> true, () -> "")) {
            assertThatThrownBy(() -> ProbeServer.start("127.0.0.1", first.port(), () -> true, () -> ""))
                    .hasMessageContaining("--metrics-port");
        }
    }

    private static HttpResponse<String> get(ProbeServer server, String path) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + server.port() + path);
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    }
}
