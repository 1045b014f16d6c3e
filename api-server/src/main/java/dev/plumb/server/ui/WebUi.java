package dev.plumb.server.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Mount;
import java.util.regex.Pattern;

/** Answers with a file of the web UI, or with its one page, which then shows whatever the address names. */
public final class WebUi implements Mount {
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "form-action 'self'",
            "base-uri 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'");
    private static final String FILES = "/ui/";
    private static final Pattern PAGES =
            Pattern.compile("/|/(login|applications|applicationsets|projects|repositories|clusters)(/.*)?");

    private final Assets assets = new Assets();

    @Override
    public void handle(Exchange exchange) {
        exchange.addHeader("Content-Security-Policy", POLICY)
                .addHeader("X-Frame-Options", "DENY")
                .addHeader("Referrer-Policy", "same-origin")
                .addHeader("Cross-Origin-Opener-Policy", "same-origin")
                .addHeader("Cache-Control", "no-cache");
        String path = exchange.path();
        if (!exchange.method().equals("GET") && !exchange.method().equals("HEAD")) {
            exchange.addHeader("Allow", "GET, HEAD").sendText(405, "Method Not Allowed\n");
        } else if (path.startsWith(FILES)) {
            assets.find(path.substring(FILES.length()))
                    .ifPresentOrElse(asset -> send(exchange, asset), () -> exchange.sendText(404, "Not Found\n"));
        } else {
            int status = PAGES.matcher(path).matches() ? 200 : 404;
            exchange.send(status, "text/html; charset=utf-8", assets.page(exchange.root()));
        }
    }

    private static void send(Exchange exchange, Assets.Asset asset) {
        exchange.addHeader("ETag", asset.tag());
        if (exchange.header("If-None-Match").contains(asset.tag())) {
            exchange.send(304, asset.type(), new byte[0]);
        } else {
            exchange.send(200, asset.type(), asset.text().getBytes(UTF_8));
        }
    }
}
