package dev.plumb.repo.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.repository.Repository;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManager;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Blocking HTTP on behalf of one repository. Its password, token and client certificate go only to the scheme, host and
 * port of its own URL. A failure to get any answer is thrown as a {@link ProblemException}.
 */
public final class RepoHttp {
    private static final String AUTHORIZATION = "Authorization";
    private static final int MOST_REDIRECTS = 10;
    private static final ConnectionPool POOL = new ConnectionPool(32, 3, TimeUnit.MINUTES);
    private static final Cache<Access, RepoHttp> KNOWN = Caffeine.newBuilder()
            .maximumSize(1_000)
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();

    private final Access access;
    private final HttpUrl home;
    private final GitHubApp app;
    private final Map<String, OkHttpClient> clients = new ConcurrentHashMap<>();

    private RepoHttp(Access access) {
        this.access = access;
        String url = access.url().replaceFirst("^oci://", "");
        String scheme = access.repository().flag("insecureOCIForceHttp") ? "http://" : "https://";
        this.home = parse(url.contains("://") ? url : scheme + url);
        this.app = new GitHubApp(access, this::exchange);
    }

    public static RepoHttp of(Access access) {
        return KNOWN.get(access, RepoHttp::new);
    }

    /** The repository's URL without credentials. That of an OCI registry gets the scheme by which it is reached. */
    public HttpUrl url() {
        return home.newBuilder().username("").password("").build();
    }

    /**
     * Fetches a URL and follows redirects. An Authorization header given here replaces the repository's own, and is
     * not passed on to another host. The caller judges the status and closes the response.
     */
    public Response get(String url, Map<String, String> headers) {
        Request.Builder first = new Request.Builder().url(parse(url));
        headers.forEach(first::header);
        Request request = first.build();
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            Response response = send(request);
            String location = response.isRedirect() ? response.header("Location") : null;
            HttpUrl target = location == null ? null : request.url().resolve(location);
            if (target == null) {
                return response;
            }
            response.close();
            request = redirected(request, target);
        }
        throw access.failure(Reason.UNAVAILABLE, "more than " + MOST_REDIRECTS + " redirects", "Check the URL.");
    }

    /** One request, with the repository's credentials if it goes to the repository's host. Follows no redirect. */
    public Response send(Request request) {
        boolean sign = request.header(AUTHORIZATION) == null && staysAt(home, request.url());
        Optional<String> authorization = sign ? authorization() : Optional.empty();
        Response response = exchange(authorization
                .map(value -> request.newBuilder().header(AUTHORIZATION, value).build())
                .orElse(request));
        if (sign && response.code() == 401) {
            app.forget();
        }
        return response;
    }

    /** Asks without credentials, which is how a registry is made to say where to sign in. */
    public Response getAnonymously(String url) {
        return exchange(new Request.Builder().url(parse(url)).build());
    }

    /** The Authorization header that the repository's credentials make, for a caller entitled to send it elsewhere. */
    public Optional<String> authorization() {
        Repository repository = access.repository();
        if (!repository.password().isEmpty() || !repository.username().isEmpty()) {
            return basic(
                    repository.username().isEmpty() ? "x-access-token" : repository.username(), repository.password());
        } else if (!repository.bearerToken().isEmpty()) {
            if (!repository.bearerToken().chars().allMatch(c -> c >= ' ' && c <= '~')) {
                throw access.invalid("bearerToken", "holds characters that a token cannot have");
            }
            return Optional.of("Bearer " + repository.bearerToken().strip());
        } else if (!repository.get("githubAppPrivateKey").isEmpty()) {
            return basic("x-access-token", app.token());
        } else if (!repository.get("gcpServiceAccountKey").isEmpty() || repository.flag("useAzureWorkloadIdentity")) {
            throw access.failure(
                    Reason.UNSUPPORTED,
                    "gcpServiceAccountKey and useAzureWorkloadIdentity are not supported",
                    "Use a password, a token or an SSH key.");
        }
        return home.username().isEmpty() && home.password().isEmpty()
                ? Optional.empty()
                : basic(home.username(), home.password());
    }

    private static Optional<String> basic(String username, String password) {
        return Optional.of(Credentials.basic(username, password, UTF_8));
    }

    private Request redirected(Request request, HttpUrl target) {
        if (request.url().isHttps() && !target.isHttps()) {
            throw access.failure(
                    Reason.FORBIDDEN, "the host redirects from HTTPS to plain HTTP", "Correct the host's settings.");
        }
        Request.Builder next = request.newBuilder().url(target);
        return (staysAt(request.url(), target) ? next : next.removeHeader(AUTHORIZATION)).build();
    }

    /** Whether it is the same server, or that server's HTTPS port in place of its HTTP port. */
    private static boolean staysAt(HttpUrl from, HttpUrl to) {
        boolean same = from.port() == to.port() && from.scheme().equals(to.scheme());
        boolean upgraded = !from.isHttps() && from.port() == 80 && to.isHttps() && to.port() == 443;
        return from.host().equals(to.host()) && (same || upgraded);
    }

    private HttpUrl parse(String url) {
        HttpUrl parsed = HttpUrl.parse(url);
        if (parsed == null) {
            throw access.failure(
                    Reason.INVALID_INPUT, RepoUrls.display(url) + " is not an HTTP or HTTPS URL", "Correct the URL.");
        }
        return parsed;
    }

    private Response exchange(Request request) {
        HttpUrl url = request.url();
        try {
            return clients.computeIfAbsent(url.scheme() + " " + url.host() + " " + url.port(), key -> clientFor(url))
                    .newCall(request)
                    .execute();
        } catch (IOException e) {
            throw NetworkFaults.explain(access, e);
        }
    }

    private OkHttpClient clientFor(HttpUrl url) {
        OkHttpClient.Builder client = new OkHttpClient.Builder()
                .connectionPool(POOL)
                .protocols(List.of(Protocol.HTTP_1_1))
                .followRedirects(false)
                .proxy(Proxy.NO_PROXY)
                .connectTimeout(access.idleLimit())
                .readTimeout(access.idleLimit())
                .writeTimeout(access.idleLimit())
                .callTimeout(access.totalLimit());
        if (url.isHttps()) {
            Tls.configure(client, access, url.host(), staysAt(home, url) ? Tls.identity(access) : new KeyManager[0]);
        } else {
            // Saves loading the system's roots.
            client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
        }
        ProxyRoute.of(access, url, System.getenv()).ifPresent(route -> useProxy(client, route));
        return client.build();
    }

    private void useProxy(OkHttpClient.Builder client, ProxyRoute route) {
        client.proxy(route.proxy());
        if (route.username().isEmpty()) {
            return;
        }
        if (route.proxy().type() == Proxy.Type.SOCKS) {
            throw access.failure(
                    Reason.UNSUPPORTED, "a SOCKS proxy with a password serves only SSH", "Use an http:// proxy.");
        }
        String header = "Proxy-Authorization";
        String login = Credentials.basic(route.username(), route.password(), UTF_8);
        client.proxyAuthenticator((ignored, challenge) -> challenge.request().header(header) == null
                ? challenge.request().newBuilder().header(header, login).build()
                : null);
    }
}
