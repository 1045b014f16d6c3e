package dev.plumb.sandbox.git;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plumb.sandbox.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves repositories at {@code http://127.0.0.1:PORT/NAME.git}, for fetching and pushing. */
public final class GitHost implements AutoCloseable {
    private static final Pattern ROUTE =
            Pattern.compile("/(.+?)(?:\\.git)?/+(info/refs|git-upload-pack|git-receive-pack)");

    static {
        // Without this, the JDK's server and delayed acknowledgements add 40 ms to each request.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final Path folder;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "git-host");
        thread.setDaemon(true);
        return thread;
    });
    private final Map<String, GitRepo> repos = new ConcurrentHashMap<>();

    private GitHost(Path folder, HttpServer server) {
        this.folder = folder;
        this.server = server;
    }

    /** Starts a host that keeps its repositories in a folder. */
    public static GitHost start(Path folder) {
        try {
            var host = new GitHost(
                    folder.toAbsolutePath(),
                    HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256));
            host.server.setExecutor(host.threads);
            host.server.createContext("/", host::serve);
            host.server.start();
            return host;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort();
    }

    /** The repository of a name, such as {@code shop} or {@code team/shop}. It is created, empty, on first use. */
    public GitRepo repo(String name) {
        return repos.computeIfAbsent(
                name, key -> GitRepo.create(folder.resolve(key + ".git"), url() + "/" + key + ".git"));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        repos.values().forEach(repo -> repo.repository().close());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Matcher route = ROUTE.matcher(exchange.getRequestURI().getPath());
            GitRepo repo = route.matches() ? repos.get(route.group(1)) : null;
            if (repo == null) {
                exchange.sendResponseHeaders(404, -1);
            } else if (repo.gate().admits(exchange)) {
                SmartHttp.serve(repo.repository(), route.group(2), exchange);
            }
        }
    }
}
