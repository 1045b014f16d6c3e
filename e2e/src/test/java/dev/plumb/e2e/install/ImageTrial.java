package dev.plumb.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Ran;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.program.Program;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Builds the Dockerfile, and runs the installs' containers from it. Its name keeps it out of {@code mvn verify}. */
@LabTest
class ImageTrial {
    /** As OpenShift assigns them: a user that the image does not know, in root's group. */
    private static final String ASSIGNED_USER = "1000680000:0";

    private static BuiltImage image;

    @BeforeAll
    static void build() throws IOException {
        image = BuiltImage.build();
    }

    @Test
    void theSingleInstallSyncsEverySourceAsAnAssignedUserAndOutlivesItsToken(Scene scene) throws IOException {
        Doc deployment = install(scene, "single").get("Deployment", "plumb");
        var plumb = new ImagePod(scene, image, deployment, ASSIGNED_USER, Map.of());
        EverySource sources =
                EverySource.create(scene, scene.name(), scene.repo().url());
        sources.release("first");
        assertServesTheApi(scene, plumb);
        assertNoComplaint(plumb);

        plumb.rotateToken();
        sources.release("second");

        assertThat(scene.cluster().list("Lease", scene.name())).isNotEmpty();
        plumb.terminate();
        assertThat(scene.cluster().list("Lease", scene.name()))
                .as("a clean stop gives up its Lease")
                .isEmpty();
    }

    @Test
    void theHighlyAvailableInstallSyncsEverySourceAsTheImagesOwnUser(Scene scene) throws IOException {
        scene.apply(Docs.secret(
                "plumb-repo-server-key", Map.of("key", UUID.randomUUID().toString())));
        Install install = install(scene, "ha");
        var repoServer =
                new ImagePod(scene, image, install.get("Deployment", "plumb-repo-server"), image.user(), Map.of());
        Map<String, String> services = Map.of("plumb-repo-server:8081", repoServer.address());
        var controller =
                new ImagePod(scene, image, install.get("Deployment", "plumb-controller"), image.user(), services);
        var server = new ImagePod(scene, image, install.get("Deployment", "plumb-server"), image.user(), services);

        EverySource.create(scene, scene.name(), scene.repo().url()).release("first");
        assertServesTheApi(scene, server);
        List.of(repoServer, controller, server).forEach(ImageTrial::assertNoComplaint);
    }

    @Test
    void theUserIsANumberThatAKubeletCanTellFromRootAndCannotWriteToTheRoot() {
        assertThat(image.user()).matches("[1-9]\\d*:\\d+");
        assertThat(run("id -u").succeeded().out().strip() + ":0").isEqualTo(ASSIGNED_USER);
        assertThat(run("touch /var/tmp/file").exited(1).err()).contains("Read-only file system");
    }

    @Test
    void itsToolsAreTheVersionsThatTheOtherTestsRun() {
        assertThat(run("helm version --short").succeeded().out()).contains(Program.HELM.version());
        assertThat(run("kustomize version").succeeded().out()).contains(Program.KUSTOMIZE.version());
        assertThat(run("sops --version --disable-version-check").succeeded().out())
                .contains(Program.SOPS.version());
    }

    @Test
    void itsJsonnetHasTheFunctionsOfRecentReleases() {
        String code = "std.contains([std.trim(\" a \")], \"a\")";
        assertThat(run("jsonnet -e '" + code + "'").succeeded().out()).isEqualTo("true\n");
    }

    @Test
    void plumbStartsFromItsClassDataArchive() {
        assertThat(run("PLUMB_JAVA_OPTS=-Xlog:class+load plumb --version")
                        .succeeded()
                        .out()
                        .lines())
                .filteredOn(line -> line.contains(" dev.plumb.cli.Main "))
                .singleElement()
                .asString()
                .contains("source: shared objects file");
    }

    /** The installs share a cluster and their Applications' names, so without an ID each would prune the other's. */
    private static Install install(Scene scene, String name) {
        Install install = Install.apply(scene, name);
        scene.apply(Docs.resource("v1", "ConfigMap", "argocd-cm").set("data.installationID", scene.name()));
        return install;
    }

    private static void assertServesTheApi(Scene scene, ImagePod server) {
        InstallTest.logIn(scene, scene.name(), server.address());
        assertThat(InstallTest.plumb(scene, "app", "list").succeeded().out()).contains(EverySource.NAMES);
    }

    /** What a library logs, and carries on from, when it cannot write where it expects to. */
    private static void assertNoComplaint(ImagePod pod) {
        assertThat(pod.log()).doesNotContain("Read-only file system", "Permission denied", "Exception");
    }

    private static Ran run(String script) {
        return Ran.process(image.command(ASSIGNED_USER, List.of(), List.of("sh", "-c", script)), Map.of());
    }
}
