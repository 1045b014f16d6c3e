package dev.plumb.repo.git;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.plumb.sandbox.git.GitHost;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLParameters;
import okhttp3.tls.HandshakeCertificates;

/** A loopback server that stands before a Git host, or in for a proxy or an API, and notes who signed in. */
final class Front implements AutoCloseable {
    final List<String> authorizations = new CopyOnWriteArrayList<>();

    private final HttpServer server;

    private Front(HttpServer server, HttpHandler handler) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                authorizations.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
                handler.handle(exchange);
            }
        });
        server.start();
    }

    static Front plain(HttpHandler handler) throws IOException {
        return new Front(HttpServer.create(), handler);
    }

    /** Demands a client certificate if it is given any to trust. */
    static Front secure(HandshakeCertificates certificates, HttpHandler handler) throws IOException {
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(certificates.sslContext()) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
                parameters.setNeedClientAuth(certificates.trustManager().getAcceptedIssuers().length > 0);
                connection.setSSLParameters(parameters);
            }
        });
        return new Front(server, handler);
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    static String pathAndQuery(HttpExchange exchange) {
        URI asked = exchange.getRequestURI();
        return asked.getPath() + (asked.getQuery() == null ? "" : "?" + asked.getQuery());
    }

    static HttpHandler passingTo(GitHost host) {
        return exchange -> {
            var onward = (HttpURLConnection)
                    URI.create(host.url() + pathAndQuery(exchange)).toURL().openConnection();
            for (String name : List.of("Content-Type", "Content-Encoding", "Authorization")) {
                exchange.getRequestHeaders()
                        .getOrDefault(name, List.of())
                        .forEach(value -> onward.setRequestProperty(name, value));
            }
            if (exchange.getRequestMethod().equals("POST")) {
                onward.setDoOutput(true);
                exchange.getRequestBody().transferTo(onward.getOutputStream());
            }
            boolean served = onward.getResponseCode() == 200;
            reply(
                    exchange,
                    onward.getResponseCode(),
                    "" + onward.getContentType(),
                    served ? onward.getInputStream().readAllBytes() : new byte[0]);
        };
    }

    static void reply(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
