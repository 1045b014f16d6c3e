package dev.plumb.repo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Serves files on loopback, and notes who asked with credentials. */
final class WebFolder implements AutoCloseable {
    final Map<String, byte[]> files = new ConcurrentHashMap<>();
    final List<String> authorizedPaths = new CopyOnWriteArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    WebFolder() throws IOException {
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            if (exchange.getRequestHeaders().containsKey("Authorization")) {
                authorizedPaths.add(path);
            }
            byte[] content = files.getOrDefault(path, new byte[1]);
            exchange.sendResponseHeaders(files.containsKey(path) ? 200 : 404, content.length);
            try (OutputStream body = exchange.getResponseBody()) {
                body.write(content);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void put(String path, String text) {
        files.put(path, text.getBytes(UTF_8));
    }

    /** Lists one chart, named web, at version 1.0.0. */
    void putIndex(String chartUrl) {
        put(
                "/index.yaml",
                "apiVersion: v1\nentries: {web: [{version: v1.0.0, keywords: [a], urls: ['" + chartUrl + "']}]}");
    }

    String chartSource(String helm) {
        return "{repoURL: '" + url() + "', chart: web, targetRevision: 1.0.0, helm: {" + helm + "}}";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
