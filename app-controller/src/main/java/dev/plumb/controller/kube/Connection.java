package dev.plumb.controller.kube;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.net.Connector;
import dev.plumb.net.ProxyRules;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP client and the credentials for one API server, renewed when they are old or refused. */
final class Connection implements Liveness.Prober, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final Duration RENEW_AT_MOST_EVERY = Duration.ofSeconds(1);
    // Longer than the server's own request limit of 60 s, and than the minute between a watch's bookmarks.
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(75);

    /** Priority and fairness never queues this path, and no admission webhook sees it. */
    static final String PROBE_PATH = "/livez";

    // An API server puts this header on every reply, also on the plain-text 404 of a kind that it does not serve.
    private static final String MARK = "Audit-Id";

    /** Tags a request whose reply may be quiet for any time, as a log is. {@link Liveness} still ends it in an outage. */
    enum Silence {
        ALLOWED
    }

    private record Session(OkHttpClient http, String certificate, Map<String, String> headers, long since) {
        boolean isOlderThan(Duration age) {
            return System.nanoTime() - since > age.toNanos();
        }
    }

    private final Kubeconfig kubeconfig;
    private final HttpUrl baseUrl;
    private final List<Protocol> protocols;
    private final Duration readTimeout;
    private final ConnectionPool pool = PoolUpkeep.newPool(32, Duration.ofMinutes(5));
    private final Liveness liveness = new Liveness(this);
    private volatile Session session;
    private volatile boolean sawMarkedSuccess;
    private volatile boolean sawBareSuccess;

    Connection(Kubeconfig kubeconfig, List<Protocol> protocols) {
        this(kubeconfig, protocols, READ_TIMEOUT);
    }

    Connection(Kubeconfig kubeconfig, List<Protocol> protocols, Duration readTimeout) {
        this.kubeconfig = kubeconfig;
        this.readTimeout = readTimeout;
        this.protocols = protocols;
        // client-go drops a query too. People add one to register the same cluster twice.
        HttpUrl parsed = HttpUrl.parse(kubeconfig.server().replaceFirst("/*[?#].*", ""));
        if (parsed == null) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "cluster " + kubeconfig.server() + ": that is not a URL",
                    "Write it as https://HOST:PORT.");
        }
        baseUrl = parsed;
        Config config = kubeconfig.first();
        session = new Session(client(config), certificate(config), headers(config), System.nanoTime());
        liveness.start();
    }

    Liveness liveness() {
        return liveness;
    }

    Kubeconfig kubeconfig() {
        return kubeconfig;
    }

    /** @param path encoded, and with its query if it has one */
    HttpUrl urlOf(String path) {
        // Parsing a whole URL for each request would check the host's name again, which is slow.
        int query = path.indexOf('?');
        return baseUrl.newBuilder()
                .addEncodedPathSegments(path.substring(path.startsWith("/") ? 1 : 0, query < 0 ? path.length() : query))
                .encodedQuery(query < 0 ? null : path.substring(query + 1))
                .build();
    }

    List<Protocol> protocols() {
        return protocols;
    }

    Call call(Request.Builder request) {
        renewIfOlderThan(kubeconfig.renewAfter());
        Session current = session;
        current.headers().forEach((name, value) -> {
            if (!name.equals("Impersonate-User") || request.build().header(name) == null) {
                request.header(name, value);
            }
        });
        if (current.headers().containsKey("Impersonate-User")) {
            request.removeHeader("Impersonate-Group");
            List.of(kubeconfig.first().getImpersonateGroups())
                    .forEach(group -> request.addHeader("Impersonate-Group", group));
        }
        Request built = request.build();
        OkHttpClient http = built.tag(Silence.class) == null
                ? current.http()
                : current.http().newBuilder().readTimeout(Duration.ZERO).build();
        return http.newCall(built);
    }

    @Override
    public void probe(Duration limit) throws IOException {
        Call call = call(new Request.Builder().url(urlOf(PROBE_PATH)));
        call.timeout().timeout(limit.toNanos(), TimeUnit.NANOSECONDS);
        call.execute().close();
    }

    @Override
    public void dropIdleConnections() {
        pool.evictAll();
    }

    void noteSuccess(Response response) {
        if (response.header(MARK) == null) {
            sawBareSuccess = true;
        } else {
            sawMarkedSuccess = true;
        }
    }

    /** False for a reply that a proxy made up, unless proxies strip the mark from every reply. */
    boolean mayBeFromApiServer(Response response) {
        return response.header(MARK) != null || (sawBareSuccess && !sawMarkedSuccess);
    }

    /** After a 401. */
    void renew() {
        renewIfOlderThan(RENEW_AT_MOST_EVERY);
    }

    private void renewIfOlderThan(Duration age) {
        if (!session.isOlderThan(age)) {
            return;
        }
        synchronized (this) {
            Session old = session;
            if (!old.isOlderThan(age)) {
                return;
            }
            try {
                Config config = kubeconfig.readAgain();
                // Whoever edits the kubeconfig may select another cluster, whose credentials must not go to this one.
                if (config.getMasterUrl().equals(kubeconfig.first().getMasterUrl())) {
                    String certificate = certificate(config);
                    OkHttpClient http = certificate.equals(old.certificate()) ? old.http() : client(config);
                    session = new Session(http, certificate, headers(config), System.nanoTime());
                    return;
                }
            } catch (ProblemException e) {
                LOG.warn("Keeping the credentials for {}: {}", kubeconfig.server(), e.getMessage());
            }
            session = new Session(old.http(), old.certificate(), old.headers(), System.nanoTime());
        }
    }

    private OkHttpClient client(Config config) {
        ProxyRules proxies = kubeconfig.proxyUrl().isEmpty()
                ? ProxyRules.ofEnvironment(System.getenv())
                : ProxyRules.ofSetting("the proxy of cluster " + kubeconfig.server(), kubeconfig.proxyUrl(), "");
        return Connector.clientFor(baseUrl, proxies, ClusterTls.of(config))
                .protocols(protocols)
                .connectionPool(pool)
                .connectTimeout(Duration.ofSeconds(10))
                .readTimeout(readTimeout)
                .writeTimeout(READ_TIMEOUT)
                .build();
    }

    private static String certificate(Config config) {
        return requireNonNullElse(config.getClientCertData(), "");
    }

    private static Map<String, String> headers(Config config) {
        Map<String, String> headers = new HashMap<>();
        headers.put("User-Agent", "plumb");
        String token = config.getOauthToken() != null ? config.getOauthToken() : config.getAutoOAuthToken();
        if (token != null && !token.isBlank()) {
            headers.put("Authorization", "Bearer " + token.strip());
        } else if (config.getUsername() != null && config.getPassword() != null) {
            headers.put("Authorization", HttpClientUtils.basicCredentials(config.getUsername(), config.getPassword()));
        }
        if (config.getImpersonateUsername() != null
                && !config.getImpersonateUsername().isEmpty()) {
            headers.put("Impersonate-User", config.getImpersonateUsername());
        }
        return headers;
    }

    @Override
    public void close() {
        liveness.close();
        session.http().dispatcher().cancelAll();
        pool.evictAll();
    }
}
