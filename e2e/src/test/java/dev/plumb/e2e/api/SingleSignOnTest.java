package dev.plumb.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.gitea.Gitea;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Ports;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import dev.plumb.sandbox.receiver.Receiver;
import dev.plumb.server.auth.Jwt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@LabTest
class SingleSignOnTest {
    @Test
    void aGiteaUserSignsInAndGetsTheRolesOfTheirGroups(Scene outer) {
        Scene scene = outer.isolated();
        Gitea gitea = Gitea.shared();
        String url = scene.engine().start().url();
        String group = scene.name();
        gitea.post("/orgs", Json.object().put("username", group));
        ObjectNode registration = Json.object().put("name", group).put("confidential_client", true);
        registration.putArray("redirect_uris").add(url + "/auth/callback");
        JsonNode client = gitea.post("/user/applications/oauth2", registration);
        scene.install(Docs.secret("gitea-client", Map.of("secret", Json.text(client, "client_secret") + "\n"))
                .label("app.kubernetes.io/part-of", "argocd"));
        scene.install(Docs.project("team").set("spec.roles", List.of(Map.of("name", "dev", "groups", List.of(group)))));
        String issuer = Json.text(
                Json.parse(new Browser()
                        .open(gitea.url() + "/.well-known/openid-configuration")
                        .text()),
                "issuer");
        String config = "name: Gitea\nissuer: %s\nclientID: %s\nclientSecret: $gitea-client:secret\n"
                .formatted(issuer, Json.text(client, "client_id"));
        scene.settings(Map.of("url", url, "oidc.config", config));
        String settings = Wait.until(
                "the provider", () -> Api.anonymous(scene).get("/settings").text(), text -> text.contains("Gitea"));
        assertThat(settings).doesNotContain(Json.text(client, "client_secret"));
        Wait.until("the signing key", () -> !Api.signingKey(scene).isEmpty());

        Browser browser = new Browser();
        Map<String, String> form = browser.open(url + "/auth/login?return_url=/api/v1/session/userinfo")
                .hiddenFields();
        form.putAll(Map.of("user_name", Gitea.USER, "password", gitea.password()));
        Map<String, String> consent =
                browser.submit(gitea.url() + "/user/login", form).hiddenFields();
        consent.put("granted", "true");
        assertThat(browser.submit(gitea.url() + "/login/oauth/grant", consent).text())
                .contains("\"loggedIn\":true", group);
        assertThat(browser.visited).anyMatch(address -> address.toString().contains("code_challenge_method=S256"));
        assertThat(browser.open(url + "/api/v1/projects").text())
                .contains("team")
                .doesNotContain("default");
        assertThat(browser.submit(url + "/auth/callback?code=x&state=y", Map.of())
                        .status())
                .isEqualTo(401);
        Api user = Api.anonymous(scene).as(browser.cookies.get("argocd.token"));
        user.post("/projects/team/roles/dev/token", "{}").ok();
        browser.open(url + "/auth/logout");
        user.get("/projects").is(401);

        scene.settings(Map.of("oidc.config", config.replace("Gitea", "Again") + "enableUserInfoGroups: true\n"));
        Wait.until(
                "the new settings",
                () -> Api.anonymous(scene).get("/settings").text().contains("Again"));
        assertThat(browser.open(url + "/auth/login?return_url=//elsewhere.invalid/")
                        .address())
                .hasToString(url + "/");
        assertThat(browser.open(url + "/api/v1/projects/team").status()).isEqualTo(200);
    }

    @Test
    void dexIsConfiguredProxiedAndBelievedOnlyWithItsPresentKeys(Scene outer) throws Exception {
        Scene scene = outer.isolated();
        String url = scene.engine().start().url();
        String key = Api.signingKey(scene);
        scene.install(Docs.secret("argocd-secret", Map.of("dex.github.secret", "from-secret")));
        Api.grant(
                scene,
                "p, ada, projects, get, default, allow\np, role:auditor, accounts, get, *, allow\ng, department-399, role:auditor");
        // Until Dex runs, so that its default address is never tried.
        scene.settings(
                "argocd-cmd-params-cm",
                Map.of("server.dex.server", scene.closeLater(new Receiver()).url()));
        scene.settings(Map.of(
                "url",
                url + "/",
                "dex.config",
                "connectors: [{type: github, id: gh, name: GitHub, config: {clientSecret: $dex.github.secret}}]"));
        Doc config = Doc.yaml(scene.cli("dex-config").succeeded().out());
        assertThat(Stream.of(
                                "issuer",
                                "web.http",
                                "connectors.0.config.clientSecret",
                                "connectors.0.config.redirectURI",
                                "staticClients.1.id")
                        .map(config::text))
                .containsExactly(
                        url + "/api/dex", "0.0.0.0:5556", "from-secret", url + "/api/dex/callback", "argo-cd-cli");
        LocalIssuer dex = scene.closeLater(new LocalIssuer(config.get()));
        scene.settings("argocd-cmd-params-cm", Map.of("server.dex.server", dex.address()));
        Api api = Api.anonymous(scene);
        Wait.until("Dex", () -> api.get("/settings").text().contains("GitHub"));
        Wait.until("its keys", () -> api.get("//api/dex/keys").text().contains("RSA"));
        assertThat(api.get("/settings").text()).doesNotContain("from-secret");

        Browser browser = new Browser();
        assertThat(browser.open(url + "/auth/login?return_url=/api/v1/projects/default")
                        .status())
                .isEqualTo(200);
        assertThat(browser.cookies).containsKey("argocd.token-1");
        assertThat(browser.open(url + "/api/v1/account/admin").status()).isEqualTo(200);
        assertThat(dex.cookiesSeen).noneMatch(cookie -> cookie.startsWith("argocd."));

        signInBothCommands(scene);

        Api old = api.as(dex.sign(dex.claims("argo-cd-cli")));
        old.get("/projects/default").is(200);
        for (String bad : List.of(
                dex.sign(dex.claims("another-client")),
                dex.sign(dex.claims("argo-cd").without("aud")),
                dex.sign(dex.claims("argo-cd").without("exp")),
                dex.sign(dex.claims("argo-cd").put("exp", Instant.now().getEpochSecond() - 1)),
                dex.sign(dex.claims("argo-cd").put("iss", url)),
                Jwt.sign(dex.claims("argo-cd"), key))) {
            api.as(bad).get("/projects/default").is(401);
        }
        dex.rotateKey();
        api.as(dex.sign(dex.claims("argo-cd-cli"))).awaitStatus("/projects/default", 200);
        old.get("/projects/default").is(401);
    }

    private static void signInBothCommands(Scene scene) {
        String server = "127.0.0.1:" + scene.engine().port();
        String argocd = Programs.find(Program.ARGOCD).toString();
        for (List<String> program : List.of(
                Ran.plumbCommand(),
                List.of(
                        argocd,
                        "--config",
                        scene.folder().resolve("argocd-config").toString()))) {
            List<String> command = new ArrayList<>(program);
            command.addAll(List.of(
                    "login",
                    server,
                    "--plaintext",
                    "--sso",
                    "--sso-launch-browser=false",
                    "--sso-port",
                    Integer.toString(Ports.free())));
            Child login = scene.closeLater(Child.start(
                    program.contains(argocd) ? "argocd" : "plumb", scene.folder(), command, scene.environment()));
            Pattern address = Pattern.compile("http://[^\\s']+/api/dex/auth\\?[^\\s']+(?=[\\s'])");
            String printed = Wait.until("the address to sign in at", login::output, text -> address.matcher(text)
                    .find());
            String url =
                    address.matcher(printed).results().findFirst().orElseThrow().group();
            // The argocd command prints the address before it listens.
            Wait.await().ignoreExceptions().until(() -> new Browser().open(url).status() == 200);
            login.awaitSuccess(Wait.LIMIT);
        }
        assertThat(scene.cli("proj", "list").succeeded().out()).contains("default");
        assertThat(scene.cli("account", "get-user-info").succeeded().out()).containsPattern("Username: +ada");
        assertThat(Ran.process(
                                List.of(
                                        argocd,
                                        "--config",
                                        scene.folder().resolve("argocd-config").toString(),
                                        "account",
                                        "get-user-info"),
                                Map.of())
                        .succeeded()
                        .out())
                .contains("Username: ada");
    }
}
