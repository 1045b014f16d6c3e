package dev.plumb.controller.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.config.Durations;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.tls.ServerTrust;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import tools.jackson.databind.JsonNode;

/** An HTTP receiver. Its URL may be a credential, so no error repeats it, and no redirect is followed. */
final class Endpoint {
    enum Trust {
        VERIFIED,
        ANY;

        static Trust unless(boolean skipVerify) {
            return skipVerify ? ANY : VERIFIED;
        }
    }

    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
    private static final int LONGEST_REPLY = 1 << 20;
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[^-\\w.~:/?@!$&'()*+,;=%]|%(?!\\p{XDigit}{2})");
    private static final Map<Trust, HttpClient> CLIENTS = new ConcurrentHashMap<>();

    private final String url;
    private final Trust trust;

    Endpoint(String url, Trust trust) {
        this.url = url.strip();
        this.trust = trust;
        Services.require(isHttp(this.url), "its URL is missing, or is not an http or https URL");
    }

    private static boolean isHttp(String url) {
        try {
            return url.matches("(?i)https?://.+") && new URI(url).getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    String url() {
        return url;
    }

    /** The user and password that are written into the URL, if any. */
    Optional<String> userInfo() {
        return Optional.ofNullable(URI.create(url).getUserInfo());
    }

    /** The URL and a path, with one slash between them. What a URL cannot hold is escaped. */
    String below(String path) {
        if (path.isEmpty()) {
            return url;
        }
        String escaped = NEEDS_ESCAPE.matcher(path).replaceAll(found -> URLEncoder.encode(found.group(), UTF_8)
                .replace("+", "%20"));
        return url.replaceFirst("/+$", "") + "/" + escaped.replaceFirst("^/+", "");
    }

    /** Returns the body of a 2xx reply, and throws for anything else. */
    @CanIgnoreReturnValue
    String call(String method, String target, Map<String, String> headers, String body) {
        var reply = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> exchange = CLIENTS.computeIfAbsent(trust, Endpoint::client)
                .sendAsync(
                        request(method, target, headers, body),
                        HttpResponse.BodyHandlers.ofByteArrayConsumer(
                                part -> part.filter(bytes -> reply.size() < LONGEST_REPLY)
                                        .ifPresent(reply::writeBytes)));
        try {
            requireSuccess(exchange.get(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS));
            return reply.toString(UTF_8);
        } catch (ExecutionException e) {
            throw DeliveryFailure.unavailable(describe(e));
        } catch (TimeoutException e) {
            throw DeliveryFailure.unavailable("the receiver did not answer within " + Durations.format(TIME_LIMIT));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw DeliveryFailure.unavailable("Plumb is stopping");
        } finally {
            exchange.cancel(true);
        }
    }

    /** Posts to a receiver that reports its failures inside a JSON reply. */
    JsonNode post(String target, Map<String, String> headers, String body) {
        String reply = call("POST", target, headers, body);
        try {
            return Json.parseObject(reply);
        } catch (ProblemException e) {
            throw DeliveryFailure.unavailable("the receiver's reply is not JSON");
        }
    }

    private static HttpRequest request(String method, String target, Map<String, String> headers, String body) {
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(target))
                    .method(method, HttpRequest.BodyPublishers.ofString(body));
            headers.forEach(request::header);
            return request.build();
        } catch (IllegalArgumentException e) {
            throw DeliveryFailure.rejected("the method, path or a header cannot be sent over HTTP");
        }
    }

    private static void requireSuccess(HttpResponse<?> response) {
        int status = response.statusCode();
        String cause = "the receiver answered HTTP " + status;
        if (status == 408 || status == 429 || status >= 500) {
            long seconds = response.headers()
                    .firstValue("Retry-After")
                    .filter(text -> text.matches("\\d{1,9}"))
                    .map(Long::valueOf)
                    .orElse(0L);
            throw DeliveryFailure.throttled(cause, Duration.ofSeconds(Math.min(seconds, LONGEST_PAUSE.toSeconds())));
        } else if (status / 100 != 2) {
            throw DeliveryFailure.rejected(cause);
        }
    }

    private static String describe(ExecutionException failure) {
        if (failure.getCause() instanceof SSLException) {
            return "the TLS handshake failed; the receiver's certificate may not be trusted";
        }
        return failure.getCause() instanceof ConnectException
                ? "the receiver cannot be reached"
                : "the connection to the receiver broke";
    }

    private static HttpClient client(Trust trust) {
        HttpClient.Builder client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(new EnvironmentProxy(System.getenv()));
        return (trust == Trust.ANY ? client.sslContext(ServerTrust.context(ServerTrust.anyone())) : client).build();
    }
}
