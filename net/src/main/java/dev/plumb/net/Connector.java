package dev.plumb.net;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.Internal;
import java.io.IOException;
import java.net.Proxy;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.SSLSocket;
import okhttp3.Call;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/**
 * Makes HTTP calls. It follows no redirect, so a credential goes only where its caller sends it. A request that may
 * change something is sent at most once; any other is repeated if a kept connection turns out to be dead.
 */
@Internal
public final class Connector {
    private static final ConnectionPool KEPT = new ConnectionPool(32, 3, TimeUnit.MINUTES);
    private static final ConnectionPool NOT_KEPT = new ConnectionPool(0, 1, TimeUnit.SECONDS);

    private final ProxyRules proxies;
    private final Function<HttpUrl, Tls> tls;
    private final Duration silence;
    private final Duration total;
    private final Duration replySilence;
    private final Map<String, OkHttpClient> clientsByOrigin;

    /**
     * @param tls asked once for each server
     * @param silence how long a host may take to accept a connection, or stay silent on it
     * @param total how long one call may take with its reply, or zero for no limit
     */
    public Connector(ProxyRules proxies, Function<HttpUrl, Tls> tls, Duration silence, Duration total) {
        this(proxies, tls, silence, total, silence, new ConcurrentHashMap<>());
    }

    private Connector(
            ProxyRules proxies,
            Function<HttpUrl, Tls> tls,
            Duration silence,
            Duration total,
            Duration replySilence,
            Map<String, OkHttpClient> clientsByOrigin) {
        this.proxies = proxies;
        this.tls = tls;
        this.silence = silence;
        this.total = total;
        this.replySilence = replySilence;
        this.clientsByOrigin = clientsByOrigin;
    }

    /** The same connections, with another limit on silence in or before a reply; zero for none. */
    public Connector waiting(Duration limit) {
        return new Connector(proxies, tls, silence, total, limit, clientsByOrigin);
    }

    /** A client for the server of this URL and no other, for a caller that keeps its own pool and time limits. */
    public static OkHttpClient.Builder clientFor(HttpUrl url, ProxyRules proxies, Tls tls) {
        OkHttpClient.Builder client = new OkHttpClient.Builder()
                .protocols(List.of(Protocol.HTTP_1_1))
                .followRedirects(false)
                .addNetworkInterceptor(Connector::sendAbortably)
                .proxy(Proxy.NO_PROXY);
        if (url.isHttps()) {
            tls.applyTo(client);
        } else {
            // Saves loading the system's authorities.
            client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
        }
        proxies.proxyFor(url.scheme(), url.host(), url.port())
                .ifPresent(proxy -> new ProxyHop(proxy).applyTo(client, tls));
        return client;
    }

    /**
     * OkHttp ends a write that takes too long by closing its socket, on the one thread that keeps all its time limits. A TLS
     * socket would make that thread wait for the very same write, unless it is told not to linger. In HTTP/2 a
     * time limit ends a stream, and closes no socket.
     */
    private static Response sendAbortably(Interceptor.Chain chain) throws IOException {
        Connection connection = requireNonNull(chain.connection());
        if (chain.request().body() == null
                || connection.protocol() != Protocol.HTTP_1_1
                || !(connection.socket() instanceof SSLSocket socket)) {
            return chain.proceed(chain.request());
        }
        socket.setSoLinger(true, 0);
        Response response = chain.proceed(chain.request());
        try {
            // So that a connection that has served well is closed in good order, and not reset.
            socket.setSoLinger(false, 0);
        } catch (SocketException alreadyGone) {
            // The reply stands, as when a host refuses a body and hangs up.
        }
        return response;
    }

    /** Only a GET or HEAD may be repeated. */
    public Call call(Request request) {
        return request.method().equals("GET") || request.method().equals("HEAD")
                ? repeatableCall(request)
                : singleCall(request);
    }

    /** For a request that changes nothing whatever its method, such as Git's POST for a pack. */
    public Call repeatableCall(Request request) {
        return client(request.url()).build().newCall(request);
    }

    private Call singleCall(Request request) {
        RequestBody body = requireNonNullElse(request.body(), RequestBody.EMPTY);
        // A connection of its own, because a kept one that the host has just closed would lose the only attempt.
        return client(request.url())
                .connectionPool(NOT_KEPT)
                .addNetworkInterceptor(Requests::completeMethod)
                .build()
                .newCall(request.newBuilder()
                        .header("Connection", "close")
                        .method(request.method(), new SentOnce(body))
                        .build());
    }

    /** Ends the calls that are under way. */
    public void cancelAll() {
        clientsByOrigin.values().forEach(client -> client.dispatcher().cancelAll());
    }

    private OkHttpClient.Builder client(HttpUrl url) {
        return clientsByOrigin
                .computeIfAbsent(
                        url.scheme() + " " + url.host() + " " + url.port(),
                        origin -> clientFor(url, proxies, tls.apply(url)).build())
                .newBuilder()
                .connectionPool(KEPT)
                .connectTimeout(capped(silence))
                .writeTimeout(capped(silence))
                .readTimeout(capped(replySilence))
                .callTimeout(capped(total));
    }

    /** OkHttp refuses a limit of over 24 days. */
    private static Duration capped(Duration limit) {
        return limit.toDays() < 24 ? limit : Duration.ofDays(24);
    }

    /** Keeps OkHttp from repeating a request, as it otherwise does after a broken connection, a 408 or a 503. */
    private static final class SentOnce extends RequestBody {
        private final RequestBody body;

        SentOnce(RequestBody body) {
            this.body = body;
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public @Nullable MediaType contentType() {
            return body.contentType();
        }

        @Override
        public long contentLength() throws IOException {
            return body.contentLength();
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            body.writeTo(sink);
        }
    }
}
