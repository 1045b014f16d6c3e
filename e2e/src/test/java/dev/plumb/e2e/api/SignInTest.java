package dev.plumb.e2e.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Problem;
import dev.plumb.cli.serve.Component;
import dev.plumb.cli.serve.Engine;
import dev.plumb.cli.serve.ServeOptions;
import dev.plumb.controller.home.WatchedHome;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Lab;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.server.auth.Jwt;
import dev.plumb.server.auth.Sessions;
import dev.plumb.server.call.Feed;
import dev.plumb.server.call.Streams;
import dev.plumb.server.http.Gateway;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@LabTest
class SignInTest {
    private static final String APPS = "/applications";
    // Of "existing-password", made by the C library's crypt.
    private static final String EXISTING_HASH = "$2y$04$abcdefghijklmnopqrstuubjbk8J/Q4N8MgsCwnwGaapOMl0hn8hK";

    @Test
    void aTokenIsCheckedForAlgorithmSignatureTimeAndAudience(Scene scene) {
        String key = Api.signingKey(scene);
        long now = Instant.now().getEpochSecond();
        String good = Jwt.sign(Api.claims("admin:login"), key);
        String unsigned = Jwt.encode("{\"alg\":\"none\"}".getBytes(UTF_8)) + "." + good.split("\\.")[1] + ".";
        Api api = Api.anonymous(scene);
        api.as(good).get(APPS).is(200);
        api.with("Cookie", "other=1; argocd.token=" + good).get(APPS).is(200);
        api.with("Cookie", "argocd.token=2:" + good.substring(0, 50) + "; argocd.token-1=" + good.substring(50))
                .get(APPS)
                .is(200);
        api.as(good).with("token", "stale").get(APPS).is(401);
        for (String bad : List.of(
                "x",
                "a.b.c",
                unsigned,
                Jwt.sign(Api.claims("admin:login"), "another key"),
                Jwt.sign(Api.claims("admin:login").put("exp", now - 1), key),
                Jwt.sign(Api.claims("admin:login").put("nbf", now + 600), key),
                Jwt.sign(Api.claims("admin:login").put("aud", "elsewhere"), key),
                Jwt.sign(Api.claims("admin:login").put("iat", now - 86_400), key),
                Jwt.sign(Api.claims("admin:login").put("iss", "https://elsewhere.example"), key),
                Jwt.sign(Api.claims("admin:apiKey"), key),
                Jwt.sign(Api.claims("ghost:login"), key),
                Jwt.sign(Api.claims("proj:default:ghost"), key))) {
            assertThat(api.as(bad).get(APPS).is(401).text()).contains("\"code\":16");
            assertThat(api.as(bad).get("/session/userinfo").at("loggedIn")).isEqualTo("false");
        }
    }

    @Test
    void aSessionInItsLastMinutesIsRenewedByCookie(Scene scene) {
        String key = Api.signingKey(scene);
        String ending =
                Jwt.sign(Api.claims("admin:login").put("exp", Instant.now().getEpochSecond() + 120), key);
        String cookie = Api.anonymous(scene)
                .with("Cookie", "argocd.token=" + ending)
                .get(APPS)
                .header("Set-Cookie");
        assertThat(cookie)
                .startsWith("argocd.token=ey")
                .contains("HttpOnly", "SameSite=Lax")
                .doesNotContain(ending);
        assertThat(Api.anonymous(scene)
                        .with("Cookie", cookie.split(";")[0])
                        .get(APPS)
                        .is(200)
                        .header("Set-Cookie"))
                .isEmpty();
    }

    @Test
    void onlyJsonFromThisSiteMayChangeAnything(Scene scene) {
        Api admin = Api.account(scene, "admin");
        admin.with("Content-Type", "text/plain").delete(APPS + "/x").is(415);
        admin.with("Content-Type", "application/json; charset=utf-8")
                .post(APPS, "{}")
                .is(415);
        assertThat(admin.with("Sec-Fetch-Site", "same-site")
                        .post(APPS, "{}")
                        .is(403)
                        .text())
                .contains("another site");
        admin.with("Sec-Fetch-Site", "same-site").get("//auth/logout").is(403);
        assertThat(admin.post(APPS, "{").is(400).text()).contains("not valid JSON");
        assertThat(admin.post(APPS, new byte[(10 << 20) + 1]).is(413).text()).contains("plumb.api.maxRequestSizeMB");
        assertThat(Api.anonymous(scene).get("//api/version").ok().propertyNames())
                .containsExactly("Version");
    }

    @Test
    void existingHashesAndTokensHoldAndEveryReplicaAgreesOnLockOutAndSignOut(Scene outer) throws Exception {
        Scene scene = outer.isolated();
        Api.grant(scene, "g, robot, role:readonly", "robot");
        scene.install(Docs.secret(
                "argocd-secret",
                Map.of(
                        "server.secretkey", "short",
                        "admin.password", EXISTING_HASH + "\n",
                        "admin.passwordMtime", "2024-01-01T00:00:00UTC",
                        "accounts.robot.tokens", "[{\"id\":\"old\",\"iat\":1700000000}]")));
        scene.engine().start();
        ServeOptions alone = ServeOptions.local(
                scene.cluster().kubeconfig(),
                scene.controlNamespace(),
                scene.folder().resolve("replica"),
                Lab::program);
        Api first = Api.anonymous(scene);
        Api second = first.at("http://127.0.0.1:"
                + scene.closeLater(Engine.start(alone.running(Set.of(Component.API_SERVER))))
                        .port());
        second.as(Jwt.sign(Api.claims("robot:apiKey").put("jti", "old").put("iat", 1_700_000_000), "short"))
                .get(APPS)
                .is(200);

        Api admin = first.signIn("admin", "existing-password");
        assertThat(scene.control("Secret", "argocd-initial-admin-secret").exists())
                .isFalse();
        try (Api.Lines stream = admin.at(second.url()).stream("/stream/applications")) {
            admin.post("//auth/logout", "").is(204);
            admin.get(APPS).is(401);
            stream.await("\"grpc_code\":16", "revoked");
            stream.awaitEnd();
        }

        String refusal = first.trySignIn("ghost", "guess").is(401).text();
        for (int i = 0; i < 5; i++) {
            assertThat((i < 2 ? second : first)
                            .trySignIn("admin", "guess")
                            .is(401)
                            .text())
                    .isEqualTo(refusal);
        }
        assertThat(first.trySignIn("admin", "existing-password").is(401).text()).isEqualTo(refusal);
        WatchedHome home = scene.closeLater(WatchedHome.start(scene.kube(), scene.controlNamespace()));
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(301));
        assertThat(new Sessions(home, null, later).checkPassword("admin", "existing-password"))
                .isTrue();
    }

    @Test
    void keysPasswordsAndPoliciesTakeEffectAtOnce(Scene outer) {
        Scene scene = outer.isolated();
        Api.grant(scene, "g, ada, role:readonly", "ada");
        scene.engine().start();
        assertThat(scene.engine().adminPassword()).matches("[A-Za-z0-9]{16}");
        Api admin = Api.admin(scene);
        Map<String, String> change =
                Map.of("name", "ada", "currentPassword", scene.engine().adminPassword(), "newPassword", "pässword 1");
        admin.send(
                        "PUT",
                        "/account/password",
                        Map.of("name", "ada", "currentPassword", "wrong", "newPassword", "long enough"))
                .is(400);
        admin.send("PUT", "/account/password", change).ok();
        Api ada = admin.signIn("ada", "pässword 1");
        Api key = ada.as(ada.post("/account/ada/token", Map.of("id", "ci", "expiresIn", 600))
                .at("token"));
        assertThat(key.get("/account/ada").at("tokens.0.id")).isEqualTo("ci");
        ada.post("/account/ada/token", Map.of("id", "ci")).is(400);
        admin.post("/account/admin/token", "{}").is(400);
        ada.delete("/account/ada/token/ci").ok();
        key.get(APPS).is(401);

        Api.grant(scene, "g, ada, role:admin\np, broken");
        Wait.until(
                "the fault",
                () -> admin.get("/settings").at("policyError"),
                fault -> fault.contains("policy.csv, line 2"));
        ada.get("/projects/default").is(200);
        assertThat(ada.get("/account/can-i/applications/sync/default/*").at("value"))
                .isEqualTo("no");
        Api.grant(scene, "");
        ada.awaitStatus("/projects/default", 403);

        scene.settings(Map.of("accounts.ada.enabled", "false", "users.anonymous.enabled", "true"));
        scene.settings("argocd-rbac-cm", Map.of("policy.default", "role:readonly"));
        Api.anonymous(scene).awaitStatus("/projects/default", 200);
        Api.anonymous(scene).delete("/projects/default").is(403);
        assertThat(ada.get("/session/userinfo").at("loggedIn")).isEqualTo("false");

        String lost = scene.engine().adminPassword();
        scene.control("Secret", "argocd-secret").set("data[admin.password]", null);
        String fresh = Wait.until("a new password", scene.engine()::adminPassword, password -> !password.equals(lost));
        Api.anonymous(scene).trySignIn("admin", fresh).ok();
    }

    @Test
    void aRoleTokenEndsWithItsEntryAndNotWithItsNeighbours(Scene scene) {
        Api admin = Api.account(scene, "admin");
        String project = "/projects/" + scene.name();
        admin.post(
                        "/projects",
                        Map.of(
                                "project",
                                Docs.project(scene.name())
                                        .set("spec.roles", List.of(Map.of("name", "ci")))
                                        .get()))
                .ok();
        Api one = admin.as(
                admin.post(project + "/roles/ci/token", Map.of("id", "one")).at("token"));
        Api two = admin.as(admin.post(project + "/roles/ci/token", Map.of("id", "two", "expiresIn", "600"))
                .at("token"));
        assertThat(one.get(project).at("status.jwtTokensByRole.ci.items.1.id")).isEqualTo("two");
        one.get("/projects/default").is(403);
        Doc older = Doc.of(admin.get(project).ok()).without("metadata.resourceVersion");
        admin.delete(project + "/roles/ci/token/0?id=one").ok();
        one.get(project).is(401);
        admin.send("PUT", project, Map.of("project", older.get())).ok();
        one.get(project).is(401);
        assertThat(two.get(project).at("spec.roles.0.jwtTokens.0.id")).isEqualTo("two");
        admin.delete(project).ok();
        two.get(APPS).is(401);
    }

    @Test
    void aStreamWhoseClientReadsNothingStillEndsWithItsSession(Scene scene) throws Exception {
        String token = Api.account(scene, "admin").token();
        WatchedHome home = scene.closeLater(WatchedHome.start(scene.kube(), scene.controlNamespace()));
        Sessions sessions = new Sessions(home, null, Clock.systemUTC());
        Streams streams = scene.closeLater(new Streams(sessions));
        Flood flood = new Flood();
        Gateway gateway = scene.closeLater(new Gateway(
                new Gateway.Endpoint("127.0.0.1", 0, "", null),
                home::installation,
                unused -> exchange -> streams.serve(exchange, sessions.identify(token), flood, flood)));

        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), gateway.port())) {
            client.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
            Wait.until("the reply to begin", flood.asked::get);
            sessions.signOut(token);
            Wait.until("the feed to be closed", flood.closed::get);
        }
    }

    /** Messages of which the first is more than a connection's buffers hold. */
    private static final class Flood implements Feed, Streams.Format {
        final AtomicBoolean asked = new AtomicBoolean();
        final AtomicBoolean closed = new AtomicBoolean();

        @Override
        public void start(Runnable wake) {}

        @Override
        public Optional<JsonNode> next() {
            asked.set(true);
            return Optional.of(Json.object());
        }

        @Override
        public void close() {
            closed.set(true);
        }

        @Override
        public String contentType() {
            return "application/octet-stream";
        }

        @Override
        public byte[] encode(JsonNode message) {
            return new byte[32 << 20];
        }

        @Override
        public byte[] keepAlive() {
            return new byte[0];
        }

        @Override
        public void end(Problem failure) {}
    }
}
