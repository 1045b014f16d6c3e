package dev.plumb.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.model.Names;
import dev.plumb.cli.serve.ServeOptions;
import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.git.GitFile;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import dev.plumb.server.http.KeyMaterial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.api.OpenPGPKey;
import org.bouncycastle.openpgp.api.bc.BcOpenPGPApi;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The real argocd and grpcurl commands as clients. */
@LabTest
class StockCommandTest {
    private record Argocd(Scene scene) {
        @CanIgnoreReturnValue
        Ran run(String words) {
            List<String> command = new ArrayList<>(List.of(
                    Programs.find(Program.ARGOCD).toString(),
                    "--config",
                    scene.folder().resolve("argocd-config").toString()));
            command.addAll(List.of(words.replace("APP", scene.name())
                    .replace("REPO", scene.repo().url())
                    .split(" ")));
            return Ran.process(command, Map.of());
        }

        @CanIgnoreReturnValue
        String ok(String words) {
            return run(words).succeeded().out();
        }

        Argocd signIn(String flags) {
            ok("login 127.0.0.1:" + scene.engine().port() + " --username admin --password "
                    + scene.engine().adminPassword() + " " + flags);
            return this;
        }
    }

    @Test
    void aGarbledHistoryHidesNoApplicationAndNoneOfItsSoundEntries(Scene scene) {
        Argocd argocd = new Argocd(scene).signIn("--plaintext --skip-test-tls");
        scene.deploy(Docs.configMap("a")).edit("""
                status:
                  history:
                    - {id: 70, deployedAt: yesterday}
                    - {id: 71, deployedAt: "2030-01-31T12:00:00Z", deployStartedAt: "", source: {repoURL: kept}}
                """);

        assertThat(argocd.ok("app history APP")).containsPattern("(?m)^71 ").doesNotContainPattern("(?m)^70 ");
        assertThat(argocd.ok("app get APP --refresh")).contains("Synced");
        assertThat(argocd.ok("app list")).contains(scene.name());
    }

    @Test
    void anApplicationLivesItsWholeLife(Scene scene) {
        Argocd argocd = new Argocd(scene).signIn("--plaintext --skip-test-tls");
        String first = scene.repo().commit(Scene.files(Docs.configMap("a", "green"), Docs.deployment("web")));
        argocd.ok("app create APP --repo REPO --path . --revision main --dest-server " + Names.IN_CLUSTER_SERVER
                + " --dest-namespace APP -l of=APP");
        assertThat(argocd.ok("app sync -l of=APP --preview-changes --assumeYes"))
                .contains("key: green", "Succeeded");
        argocd.ok("app wait -l of=APP --timeout 40");
        argocd.ok("app diff APP");
        assertThat(argocd.ok("app get APP -o tree")).contains("Pod/web-");
        assertThat(argocd.ok("app actions list APP")).containsPattern("Deployment +web +restart +false");

        String second = scene.push(Docs.configMap("a", "blue"));
        assertThat(argocd.run("app diff APP --refresh").exited(1).out())
                .contains("<   key: green", ">   key: blue")
                .doesNotContain("Deployment");
        assertThat(argocd.run("app diff APP --server-side-diff").exited(1).out())
                .contains(">   key: blue")
                .doesNotContain("Deployment");
        assertThat(argocd.ok("app diff APP --revision " + first)).isBlank();
        assertThat(argocd.run("app diff APP --revision " + second).exited(1).out())
                .contains(">   key: blue");
        assertThat(argocd.ok("app manifests APP --revision " + second)).contains("key: blue");

        argocd.ok("app sync APP --grpc-web");
        assertThat(argocd.ok("app history APP")).contains(first.substring(0, 7), second.substring(0, 7));
        argocd.ok("app rollback APP " + scene.app().text("status.history.0.id"));
        assertThat(scene.live("ConfigMap", "a").text("data.key")).isEqualTo("green");
        argocd.run("app wait APP --sync --timeout 1").exited(20);
        assertThat(argocd.ok("app resources APP")).contains("Deployment", "ConfigMap");
        assertThat(argocd.run("app get ghost --grpc-web").exited(20).err()).contains("PermissionDenied");
        argocd.ok("app delete -l of=APP --yes --wait");
        scene.live("ConfigMap", "a").gone();
    }

    @Test
    void filesOnDiskAreComparedAndSyncedAndLabelsChooseResources(Scene scene) {
        Argocd argocd = new Argocd(scene).signIn("--plaintext --skip-test-tls");
        scene.repo()
                .commit(Map.of(
                        "web/a.yaml",
                        Docs.configMap("a", "green").label("tier", "web"),
                        "web/b.yaml",
                        Docs.configMap("b")));
        scene.create(scene.application("web").manual()).syncStatus("OutOfSync");

        argocd.ok("app sync APP --label tier=web");
        assertThat(scene.live("ConfigMap", "a").text("data.key")).isEqualTo("green");
        assertThat(scene.live("ConfigMap", "b").exists()).isFalse();
        assertThat(argocd.ok("app manifests APP")).contains("key: green", "name: b");

        Path folder =
                scene.file("checkout/web/a.yaml", Docs.configMap("a", "local")).getParent();
        assertThat(argocd.ok("app manifests APP --local " + folder)).contains("key: local");
        assertThat(argocd.run("app diff APP --local " + folder).exited(1).out())
                .contains("<   key: green", ">   key: local");
        assertThat(argocd.run("app diff APP --server-side-generate --local " + folder.getParent())
                        .exited(1)
                        .out())
                .contains("<   key: green", ">   key: local");
        argocd.ok("app sync APP --local " + folder);
        assertThat(scene.live("ConfigMap", "a").text("data.key")).isEqualTo("local");

        scene.push(Map.of("web/a.yaml", GitFile.DELETED));
        assertThat(argocd.run("app sync APP").exited(1).err()).contains("require pruning");
        assertThat(argocd.ok("app get APP")).contains("OutOfSync", "requires pruning");
    }

    @Test
    void aDiffShowsNeitherStatusNorIgnoredFields(Scene scene) {
        Argocd argocd = new Argocd(scene).signIn("--plaintext --skip-test-tls");
        scene.repo().commit(Scene.files(Docs.deployment("web")));
        scene.create(
                        scene.application()
                                .manual()
                                .with(
                                        "spec: {ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/minReadySeconds]}]}"))
                .sync()
                .healthy();
        scene.live("Deployment", "web").set("spec.minReadySeconds", 1);
        String next = scene.push(Docs.deployment("web", "web:2"));
        scene.app().expect("status.sync.revision", next);

        assertThat(argocd.run("app diff APP").exited(1).out().lines())
                .filteredOn(line -> line.startsWith("<") || line.startsWith(">"))
                .hasSize(2)
                .allMatch(line -> line.contains("image: web:"));
    }

    @Test
    void aSpecSurvivesBeingReadAndWrittenBack(Scene scene) {
        Argocd argocd = new Argocd(scene).signIn("--plaintext --skip-test-tls");
        AppProbe app = scene.create(scene.application().with("""
                spec:
                  revisionHistoryLimit: 0
                  info: [{name: empty, value: ""}]
                  ignoreDifferences: [{kind: Service, jsonPointers: [/spec/ports], managedFieldsManagers: [hpa]}]
                  syncPolicy: {automated: {enabled: false}, retry: {limit: -1, backoff: {factor: 2}}}
                  source:
                    kustomize:
                      replicas: [{name: a, count: 0}, {name: b, count: "2"}]
                      commonLabels: {blank: ""}
                      patches: [{patch: x, target: {group: apps, kind: Deployment, name: a, labelSelector: a=b}, options: {allowNameChange: false}}]
                """));
        JsonNode before = app.get("spec");
        argocd.ok("app set APP --revision other --validate=false");
        assertThat(app.get("spec"))
                .isEqualTo(Doc.of(before).set("source.targetRevision", "other").get());
    }

    @Test
    void everythingElseWorksOverTls(Scene outer) throws IOException, PGPException {
        Scene scene = outer.isolated();
        scene.repo().commit(Scene.files(Docs.configMap("a")));
        scene.repo().requirePassword("ci", "repo-password");
        scene.engine().start(StockCommandTest::withTls);
        Argocd argocd = new Argocd(scene).signIn("--insecure");
        assertThat(argocd.ok("version --short")).contains("argocd-server: v");
        assertThat(argocd.ok("account get-user-info --grpc-web")).contains("Logged In: true", "Username: admin");
        argocd.run("repo add REPO --username ci --password wrong").exited(20);
        argocd.ok("repo add REPO --username ci --password repo-password");
        assertThat(argocd.ok("repo list")).contains(scene.repo().url(), "Successful");
        managesHostKeys(scene, argocd);
        managesCertificates(scene, argocd);
        managesGpgKeys(scene, argocd);
        assertThat(argocd.ok("cluster list")).contains("in-cluster", "Successful");
        argocd.ok("proj create team -s * -d *,* --allow-cluster-resource /Namespace");
        assertThat(argocd.ok("proj list")).contains("default", "team");
        assertThat(argocd.ok("proj get team")).contains("/Namespace");
        Doc set = Docs.resource("argoproj.io/v1alpha1", "ApplicationSet", "set")
                .with(
                        "spec: {generators: [{matrix: {generators: [{list: {elements: [{team: made}]}}, {clusters: {}}]}}], template: {metadata: {name: '{{team}}'}}}")
                .set("spec.template.spec", scene.application().manual().get().path("spec"));
        argocd.ok("appset create " + scene.file("set.yaml", set));
        scene.app("made").appears();
        assertThat(argocd.ok("appset list")).contains("set");
        assertThat(argocd.ok("appset get set -o yaml")).contains("team: made");
        assertThat(argocd.ok("app list")).contains("made");

        String grpcurl = Programs.find(Program.GRPCURL).toString();
        String address = "127.0.0.1:" + scene.engine().port();
        assertThat(Ran.process(List.of(grpcurl, "-insecure", address, "list"), Map.of())
                        .succeeded()
                        .out())
                .contains("application.ApplicationService");
        assertThat(Ran.process(List.of(grpcurl, "-insecure", address, "grpc.health.v1.Health/Check"), Map.of())
                        .succeeded()
                        .out())
                .contains("\"status\": 1");
    }

    private static void managesHostKeys(Scene scene, Argocd argocd) {
        String key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A".repeat(43);
        String other = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "B".repeat(43);
        String byHand = "# Ours\n@revoked git.example.com " + other + "\n";
        scene.settings(
                "argocd-ssh-known-hosts-cm",
                Map.of("ssh_known_hosts", byHand + "git.example.com,mirror.example.com " + key));
        Probe stored = scene.control("ConfigMap", "argocd-ssh-known-hosts-cm");

        argocd.ok("cert add-ssh --batch --from " + scene.file("port", "[git.example.com]:2222 " + key + "\n"));
        assertThat(argocd.ok("cert list --cert-type ssh"))
                .contains(
                        "mirror.example.com",
                        "[git.example.com]:2222",
                        "SHA256:kmYcvdi2GkPeWxB6XLjrZB8JHsy2Hm8luHMFp9GMvqk");
        Path changed = scene.file("changed", "git.example.com " + other + "\n");
        assertThat(argocd.run("cert add-ssh --batch --from " + changed)
                        .exited(20)
                        .err())
                .contains("another ssh-ed25519 key for git.example.com");
        argocd.ok("cert add-ssh --batch --upsert --from " + changed);
        assertThat(argocd.ok("cert rm [git.example.com]:2222")).contains("Removed");
        assertThat(stored.text("data.ssh_known_hosts"))
                .isEqualTo(byHand + "mirror.example.com " + key + "\ngit.example.com " + other + "\n");
    }

    private static void managesCertificates(Scene scene, Argocd argocd) {
        String pem = KeyMaterial.selfSigned(List.of("git.example.com"), Instant.now())
                .certificate();
        argocd.ok("cert add-tls git.example.com --from " + scene.file("ca.pem", pem));
        Probe stored = scene.control("ConfigMap", "argocd-tls-certs-cm");
        assertThat(stored.text("data[git.example.com]")).isEqualToIgnoringWhitespace(pem);
        assertThat(argocd.ok("cert list --hostname-pattern git.*")).containsPattern("https +ecdsa +O=Plumb");

        argocd.ok("cert rm git.example.com --cert-type https");
        assertThat(stored.get("data")).isEmpty();
        assertThat(argocd.ok("cert list --hostname-pattern git.*")).contains("ssh-ed25519");
    }

    private static void managesGpgKeys(Scene scene, Argocd argocd) throws IOException, PGPException {
        OpenPGPKey key =
                new BcOpenPGPApi().generateKey(4).ed25519x25519Key("Releases").build();
        String id = "%016X".formatted(key.getPrimaryKey().getPGPPublicKey().getKeyID());
        Path file = scene.file("public.asc", key.toCertificate().toAsciiArmoredString());
        assertThat(argocd.run("gpg add --from " + scene.file("private.asc", key.toAsciiArmoredString()))
                        .exited(20)
                        .err())
                .contains("no OpenPGP public key");

        assertThat(argocd.ok("gpg add --from " + file)).contains("Created 1 key");
        assertThat(argocd.ok("gpg add --from " + file)).contains("Created 0 key", "1 key(s) were skipped");
        assertThat(scene.control("ConfigMap", "argocd-gpg-keys-cm").text("data." + id))
                .contains("BEGIN PGP PUBLIC KEY BLOCK");
        assertThat(argocd.ok("gpg list")).containsPattern(id + " +ED25519 +Releases");
        assertThat(argocd.ok("gpg get " + id)).contains("Releases", "BEGIN PGP PUBLIC KEY BLOCK");
        argocd.ok("gpg rm " + id);
        assertThat(argocd.run("gpg get " + id).exited(20).err()).contains("has no key");
    }

    private static ServeOptions withTls(ServeOptions base) {
        return new ServeOptions(
                base.kubeconfig(),
                base.context(),
                base.namespace(),
                base.address(),
                base.port(),
                base.metricsPort(),
                base.repoPort(),
                false,
                base.workDir(),
                base.components(),
                base.repoServer(),
                base.repoServerKey(),
                base.localRoots(),
                base.programs());
    }
}
