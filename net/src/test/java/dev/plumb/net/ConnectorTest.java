package dev.plumb.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectorTest {
    private static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
    private static final String LOGIN = "Proxy-Authorization: " + Credentials.basic("ann", "p@ss");
    private static final HeldCertificate CERTIFICATE = new HeldCertificate.Builder()
            .addSubjectAlternativeName("127.0.0.1")
            .addSubjectAlternativeName("git.example")
            .build();
    private static final Tls TRUSTED = Tls.trusting(CERTIFICATE.certificatePem(), "ca");

    /** Each with the end of its thread. A closed socket still takes a connection until that thread has left accept. */
    private final Map<ServerSocket, CompletableFuture<Void>> servers = new HashMap<>();

    private final List<String> seenByHost = new CopyOnWriteArrayList<>();
    private final List<String> seenByProxy = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() throws IOException {
        for (var server : servers.entrySet()) {
            server.getKey().close();
            server.getValue().join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void tunnelsWithTheLoginWhichTheHostNeverSees(String proxyScheme) throws IOException {
        int host = host("https", OK);
        String proxy = proxyScheme + "://ann:p%40ss@127.0.0.1:" + tunnelTo(proxyScheme, host);

        assertThat(status(through(proxy, TRUSTED), post("https://git.example/")))
                .isEqualTo(200);

        assertThat(seenByProxy)
                .singleElement()
                .asString()
                .startsWith("CONNECT git.example:443")
                .contains(LOGIN);
        assertThat(seenByHost).singleElement().asString().doesNotContain("Proxy-Authorization");
    }

    @Test
    void aProxyThatSpeaksTlsMustShowACertificateForItsOwnName() throws IOException {
        String proxy = "https://ann:p%40ss@localhost:" + tunnelTo("https", host("https", OK));

        assertThatThrownBy(() -> status(through(proxy, TRUSTED), post("https://git.example/")))
                .isInstanceOf(IOException.class);
        assertThat(seenByProxy).isEmpty();
    }

    @Test
    void aSocksProxyIsGivenTheNameToLookUp() throws IOException {
        int port = serve("http", client -> {
            InputStream in = client.getInputStream();
            in.skipNBytes(1);
            in.skipNBytes(in.read());
            client.getOutputStream().write(new byte[] {5, 0});
            in.skipNBytes(4);
            seenByProxy.add(new String(in.readNBytes(in.read()), ISO_8859_1));
            in.skipNBytes(2);
            client.getOutputStream().write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
            head(in);
            client.getOutputStream().write(OK.getBytes(ISO_8859_1));
        });

        assertThat(status(through("socks5://127.0.0.1:" + port, Tls.SYSTEM), post("http://git.example/")))
                .isEqualTo(200);
        assertThat(seenByProxy).containsExactly("git.example");
    }

    @Test
    void plainHttpCarriesTheLoginUnasked() throws IOException {
        String proxy = "ann:p%40ss@127.0.0.1:" + host("http", OK);

        assertThat(status(through(proxy, Tls.SYSTEM), post("http://git.example/a")))
                .isEqualTo(200);
        assertThat(seenByHost)
                .singleElement()
                .asString()
                .startsWith("POST http://git.example/a")
                .contains(LOGIN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://git.example/", "https://git.example/"})
    void aProxyThatRefusesOrIsDownIsNamed(String url) throws IOException {
        int port = host("http", "HTTP/1.1 407 No\r\nProxy-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n");
        Connector connector = through("ann:hunter2@127.0.0.1:" + port, Tls.SYSTEM);

        assertThatThrownBy(() -> status(connector, post(url)))
                .hasMessageMatching("the proxy 127.0.0.1:\\d+ \\(HTTPS?_PROXY\\) refuses the login");
        stop();
        assertThatThrownBy(() -> status(connector, post(url))).hasMessageContaining("_PROXY) cannot be reached");
    }

    @ParameterizedTest
    @ValueSource(strings = {"408 Late", "503 Busy\r\nRetry-After: 0", "307 Moved\r\nLocation: /other"})
    void aPostIsSentOnce(String answer) throws IOException {
        int port = host("http", "HTTP/1.1 " + answer + "\r\nContent-Length: 0\r\n\r\n");

        status(through("", Tls.SYSTEM), post("http://127.0.0.1:" + port));

        assertThat(seenByHost).hasSize(1);
    }

    /** The body overfills the socket's buffers, so the write is stuck when its time is up. */
    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aHostThatStopsReadingIsGivenUp(String scheme) throws IOException {
        var testOver = new CompletableFuture<Void>();
        int port = serve(scheme, client -> {
            seenByHost.add(head(client.getInputStream()));
            testOver.join();
        });
        var impatient = new Connector(ProxyRules.DIRECT, url -> TRUSTED, Duration.ofSeconds(5), Duration.ZERO);
        Request large = new Request.Builder()
                .url(scheme + "://127.0.0.1:" + port)
                .post(RequestBody.create(new byte[16_000_000]))
                .build();
        try {
            assertThat(CompletableFuture.supplyAsync(() -> catchThrowable(() -> status(impatient, large))))
                    .succeedsWithin(Duration.ofSeconds(30))
                    .isInstanceOf(SocketTimeoutException.class);
            assertThat(seenByHost).as("the request had begun").hasSize(1);
        } finally {
            testOver.complete(null);
        }
    }

    @Test
    void aConnectionThatHasBroughtAReplyWillBeClosedAndNotReset() throws IOException {
        Request request = post("https://127.0.0.1:" + host("https", OK));
        var socket = new AtomicReference<Socket>();
        OkHttpClient client = Connector.clientFor(request.url(), ProxyRules.DIRECT, TRUSTED)
                .addNetworkInterceptor(chain -> {
                    socket.set(chain.connection().socket());
                    return chain.proceed(chain.request());
                })
                .build();

        client.newCall(request).execute().close();

        try (Socket used = socket.get()) {
            assertThat(used.getSoLinger()).as("a linger of zero means a reset").isNegative();
        }
    }

    @Test
    void aHostThatHangsUpAfterEachReplyLosesNoRequest() throws IOException {
        String url = "http://127.0.0.1:" + host("http", OK);
        Connector connector = through("", Tls.SYSTEM);
        Request get = new Request.Builder().url(url).build();

        for (Request request : List.of(get, get, post(url), post(url))) {
            assertThat(status(connector, request)).isEqualTo(200);
        }
        assertThat(seenByHost).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aGetMayHaveABody(String scheme) throws IOException {
        int port = serve(scheme, client -> {
            InputStream in = client.getInputStream();
            seenByHost.add(head(in) + new String(in.readNBytes(3), ISO_8859_1));
            client.getOutputStream().write(OK.getBytes(ISO_8859_1));
        });
        HttpUrl url = HttpUrl.get(scheme + "://127.0.0.1:" + port + "/a");

        assertThat(status(through("", TRUSTED), Requests.of("GET", url, Map.of(), "hi\n".getBytes(ISO_8859_1))))
                .isEqualTo(200);
        assertThat(seenByHost)
                .singleElement()
                .asString()
                .startsWith("GET /a HTTP/1.1")
                .contains("Content-Length: 3")
                .endsWith("hi\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "GET /other", "GET\r\n", "CONNECT", "ET"})
    void aMethodIsOneWord(String method) {
        assertThatThrownBy(() -> Requests.of(method, HttpUrl.get("http://git.example"), Map.of(), new byte[0]))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void redirectsNeitherGiveUpTlsNorGoOnForEver() throws IOException {
        String moved = "HTTP/1.1 302 Moved\r\nContent-Length: 0\r\nLocation: %s\r\n\r\n";
        Connector connector = through("", TRUSTED);
        Redirects.Sender sender = request -> connector.call(request).execute();
        int plain = host("http", moved.formatted("/again"));
        int secure = host("https", moved.formatted("http://127.0.0.1:" + plain));

        assertThatThrownBy(() -> Redirects.follow(post("https://127.0.0.1:" + secure), sender))
                .isInstanceOf(Redirects.Downgrade.class);
        assertThatThrownBy(() -> Redirects.follow(post("http://127.0.0.1:" + plain), sender))
                .hasMessage("more than 10 redirects");
    }

    @Test
    void trustsOnlyWhatItIsToldTo() throws IOException {
        int port = host("https", OK);
        Request request = post("https://localhost:" + port);
        String pasted = "\uFEFFOur CA\r\n" + CERTIFICATE.certificatePem().replace("\n", "\r\n  ");

        assertThatThrownBy(() -> status(through("", Tls.SYSTEM), request)).isInstanceOf(SSLException.class);
        assertThatThrownBy(() -> status(through("", TRUSTED), request)).isInstanceOf(SSLPeerUnverifiedException.class);
        assertThatThrownBy(() -> status(through("", Tls.trusting("junk", "caRef")), request))
                .hasMessageStartingWith("caRef holds no readable PEM certificate");
        assertThat(status(through("", Tls.trusting(pasted, "ca").named("git.example")), request))
                .isEqualTo(200);
        assertThat(status(through("", Tls.INSECURE), request)).isEqualTo(200);
    }

    @Test
    void aHostThatGoesByTheClientsOrderIsSpokenToInChaCha20() throws IOException {
        int port = serve("https", client -> {
            SSLParameters parameters = ((SSLSocket) client).getSSLParameters();
            parameters.setUseCipherSuitesOrder(false);
            ((SSLSocket) client).setSSLParameters(parameters);
            seenByHost.add(((SSLSocket) client).getSession().getCipherSuite());
            seenByHost.add(head(client.getInputStream()));
            client.getOutputStream().write(OK.getBytes(ISO_8859_1));
        });

        assertThat(status(through("", TRUSTED), post("https://127.0.0.1:" + port)))
                .isEqualTo(200);
        assertThat(seenByHost).first().isEqualTo("TLS_CHACHA20_POLY1305_SHA256");
    }

    private static Connector through(String proxy, Tls tls) {
        Duration limit = Duration.ofSeconds(30);
        return new Connector(
                ProxyRules.ofEnvironment(Map.of("HTTP_PROXY", proxy, "HTTPS_PROXY", proxy)), url -> tls, limit, limit);
    }

    private static Request post(String url) {
        return new Request.Builder().url(url).post(RequestBody.EMPTY).build();
    }

    private static int status(Connector connector, Request request) throws IOException {
        try (Response response = connector.call(request).execute()) {
            return response.code();
        }
    }

    private int host(String scheme, String reply) throws IOException {
        return serve(scheme, client -> {
            seenByHost.add(head(client.getInputStream()));
            client.getOutputStream().write(reply.getBytes(ISO_8859_1));
        });
    }

    /** A proxy that leads every tunnel to one port of this machine, whatever name it is asked for. */
    private int tunnelTo(String scheme, int port) throws IOException {
        return serve(scheme, client -> {
            seenByProxy.add(head(client.getInputStream()));
            try (Socket host = new Socket(InetAddress.getLoopbackAddress(), port)) {
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
                inBackground(client, from -> from.getInputStream().transferTo(host.getOutputStream()));
                host.getInputStream().transferTo(client.getOutputStream());
            }
        });
    }

    private interface Conversation {
        void hold(Socket socket) throws IOException;
    }

    private int serve(String scheme, Conversation conversation) throws IOException {
        ServerSocketFactory sockets = scheme.equals("http")
                ? ServerSocketFactory.getDefault()
                : new HandshakeCertificates.Builder()
                        .heldCertificate(CERTIFICATE)
                        .build()
                        .sslContext()
                        .getServerSocketFactory();
        ServerSocket server = sockets.createServerSocket(0, 10, InetAddress.getLoopbackAddress());
        var ended = new CompletableFuture<Void>();
        servers.put(server, ended);
        new Thread(() -> {
                    try {
                        while (true) {
                            inBackground(server.accept(), conversation);
                        }
                    } catch (IOException closed) {
                        ended.complete(null);
                    }
                })
                .start();
        return server.getLocalPort();
    }

    private static void inBackground(Socket socket, Conversation conversation) {
        Thread thread = new Thread(() -> {
            try (socket) {
                conversation.hold(socket);
            } catch (IOException hungUp) {
                // The client judges the outcome.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private static String head(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("no request");
            }
            head.append((char) next);
        }
        return head.toString();
    }
}
