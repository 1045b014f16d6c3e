package dev.plumb.repo;

import static dev.plumb.repo.Rig.chartFile;
import static dev.plumb.repo.Rig.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.repository.Repositories;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.text.Digests;
import dev.plumb.repo.render.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DownloadsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @AutoClose
    final WebFolder web;

    DownloadsTest() throws IOException {
        web = new WebFolder();
        web.putIndex("charts/web.tgz");
        web.files.put("/charts/web.tgz", Tarball.chart("web", "1.0.0"));
    }

    @Test
    void filesNamedByUrlAreFollowedWhenTheyChange() {
        rig.repo.commit("kustomization.yaml", "resources: ['" + web.url() + "/a.yaml', '" + web.url() + "/install']");
        String chart = web.chartSource("valueFiles: ['" + web.url() + "/values.yaml']");
        web.put("/install", configMap("fixed"));
        for (String text : List.of("one", "two", "two")) {
            web.put("/values.yaml", "a: " + text);
            web.put("/a.yaml", configMap(text));
            assertThat(rig.data(chart)).contains(text);
            assertThat(rig.names("path: .")).containsExactly("fixed", text);
        }
        assertThat(rig.runs()).isEqualTo(4);
        web.files.remove("/a.yaml");
        rig.failure("path: .").contains("/a.yaml", "404");
    }

    @Test
    void credentialsGoToAnotherHostOnlyOnRequest() throws IOException {
        rig.secret(
                Repositories.Kind.REPOSITORY,
                Map.of("url", web.url(), "type", "helm", "username", "u", "password", "hunter2"));
        try (WebFolder other = new WebFolder()) {
            other.files.putAll(web.files);
            web.putIndex(other.url() + "/charts/web.tgz");
            rig.render(web.chartSource(""));
            assertThat(other.authorizedPaths).isEmpty();
            rig.restart();
            rig.render(web.chartSource("passCredentials: true"));
            assertThat(other.authorizedPaths).containsExactly("/charts/web.tgz");
        }
    }

    @Test
    void aPublishedVersionIsFetchedAgainOnlyWhenItIsLostOrAHardRefreshAsks() {
        rig.render(web.chartSource(""));
        web.files.put("/charts/web.tgz", Tarball.chart("second", "1.0.0"));
        assertThat(rig.names(web.chartSource(""))).containsExactly("web");
        assertThat(Rig.names(rig.server
                        .render(rig.request("shop", Freshness.hard(Instant.now()), web.chartSource("")))
                        .join()))
                .containsExactly("second");
        Scratch.delete(rig.folder.resolve("work/render"));
        assertThat(rig.data(web.chartSource("values: 'a: again'"))).contains("again");
    }

    @Test
    void aVendoredDependencyIsNotFetchedAndItsRandomFieldsAreFound() {
        rig.repo.commit(Map.of(
                "Chart.yaml",
                chartFile("top", "1.0.0") + "dependencies: [{name: db, version: 1.0.0, repository: '" + web.url()
                        + "/none'}]",
                "charts/any.tgz",
                Tarball.of(Map.of(
                        "db/Chart.yaml",
                        chartFile("db", "1.0.0"),
                        "db/templates/a.yaml",
                        configMap("db", "{id: x{{ uuidv4 }} }")))));
        assertThat(rig.content("path: .").manifests().get(0).randomFields()).containsExactly("/data/id");
    }

    @Test
    void aDependencyTakesTheCredentialsOfATemplate() {
        rig.secret(
                Repositories.Kind.TEMPLATE,
                Map.of("url", web.url(), "type", "helm", "username", "u", "password", "hunter2"));
        rig.repo.commit(
                "Chart.yaml",
                chartFile("top", "1.0.0") + "dependencies: [{name: web, version: '1', repository: '" + web.url()
                        + "/'}]");
        assertThat(rig.names("path: .")).containsExactly("web");
        assertThat(web.authorizedPaths).containsExactly("/index.yaml", "/charts/web.tgz");
    }

    @ParameterizedTest
    @CsvSource({
        "web/../../x.yaml, text,       leads outside it",
        "/x.yaml,          text,       leads outside it",
        "web/link,         -> /x,      the symlink link leads outside",
        "web/link,         -> ../x,    the symlink link leads outside",
        "web/Chart.yaml/x, text,       both as a directory",
    })
    void anArchiveCannotReachOutsideItself(String name, String content, String message) {
        web.files.put(
                "/charts/web.tgz", Tarball.of(Map.of("web/Chart.yaml", chartFile("web", "1.0.0"), name, content)));
        rig.failure(web.chartSource("")).contains(message);
    }

    @Test
    void whatIsNoChartIsAnError() {
        web.put("/charts/web.tgz", "<html>Sign in</html>");
        rig.failure(web.chartSource("")).contains("cannot unpack");
        byte[] whole = Tarball.chart("web", "1.0.0");
        web.files.put("/charts/web.tgz", Arrays.copyOf(whole, whole.length - 40));
        rig.restart();
        rig.failure(web.chartSource("")).contains("cannot unpack");
    }

    @Test
    void aHungHostHoldsUpOnlyItsOwnApplications() throws IOException {
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + silent.getLocalPort();
            List<CompletableFuture<Rendered>> stuck = IntStream.range(0, 40)
                    .mapToObj(i -> rig.server.render(rig.request(
                            "app" + i, Freshness.ANY, web.chartSource("valueFiles: ['" + url + "/" + i + "']"))))
                    .toList();
            assertThat(rig.names(web.chartSource(""))).containsExactly("web");
            assertThat(stuck).noneMatch(CompletableFuture::isDone);
        }
    }

    @Test
    void noFileNameMakesOneArchivePassForAnother() {
        String twoInOne = "a, kind=FILE, id=" + Digests.sha256("") + "], Entry[path=b";

        assertThat(Stream.of(Map.of("a", "", "b", ""), Map.of(twoInOne, "")).map(files -> rig.server
                        .renderArchive(rig.request("path: ."), Tarball.of(files))
                        .join()
                        .revisions()))
                .doesNotHaveDuplicates();
    }
}
