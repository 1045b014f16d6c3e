package dev.plumb.sandbox.git;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.PacketLineOut;
import org.eclipse.jgit.transport.ReceivePack;
import org.eclipse.jgit.transport.RefAdvertiser.PacketLineOutRefAdvertiser;
import org.eclipse.jgit.transport.UploadPack;

/** Git's smart HTTP protocol, versions 0 and 2, over JGit's pack services. */
final class SmartHttp {
    private static final String FETCH = "git-upload-pack";
    private static final String PUSH = "git-receive-pack";

    private SmartHttp() {}

    static void serve(Repository repository, String route, HttpExchange exchange) throws IOException {
        switch (route) {
            case FETCH -> {
                try (UploadPack fetch = fetch(repository, exchange);
                        InputStream in = body(exchange);
                        OutputStream out = reply(exchange, FETCH + "-result")) {
                    fetch.upload(in, out, null);
                }
            }
            case PUSH -> {
                try (InputStream in = body(exchange);
                        OutputStream out = reply(exchange, PUSH + "-result")) {
                    push(repository).receive(in, out, null);
                }
            }
            default -> advertise(repository, exchange);
        }
    }

    private static void advertise(Repository repository, HttpExchange exchange) throws IOException {
        String service =
                requireNonNullElse(exchange.getRequestURI().getQuery(), "").replace("service=", "");
        if (!service.equals(FETCH) && !service.equals(PUSH)) {
            exchange.sendResponseHeaders(403, -1);
            return;
        }
        try (OutputStream out = reply(exchange, service + "-advertisement")) {
            var lines = new PacketLineOut(out);
            if (service.equals(FETCH)) {
                try (UploadPack fetch = fetch(repository, exchange)) {
                    fetch.sendAdvertisedRefs(new PacketLineOutRefAdvertiser(lines), FETCH);
                }
            } else {
                lines.writeString("# service=" + PUSH + "\n");
                lines.end();
                push(repository).sendAdvertisedRefs(new PacketLineOutRefAdvertiser(lines));
            }
        }
    }

    private static UploadPack fetch(Repository repository, HttpExchange exchange) {
        var fetch = new UploadPack(repository);
        fetch.setBiDirectionalPipe(false);
        fetch.setRequestPolicy(UploadPack.RequestPolicy.ANY);
        String protocol = exchange.getRequestHeaders().getFirst("Git-Protocol");
        if (protocol != null) {
            fetch.setExtraParameters(List.of(protocol.split(":")));
        }
        return fetch;
    }

    private static ReceivePack push(Repository repository) {
        var push = new ReceivePack(repository);
        push.setBiDirectionalPipe(false);
        return push;
    }

    private static InputStream body(HttpExchange exchange) throws IOException {
        var in = new ByteArrayInputStream(exchange.getRequestBody().readAllBytes());
        return "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding")) ? new GZIPInputStream(in) : in;
    }

    private static OutputStream reply(HttpExchange exchange, String type) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "application/x-" + type);
        exchange.sendResponseHeaders(200, 0);
        return new BufferedOutputStream(exchange.getResponseBody());
    }
}
