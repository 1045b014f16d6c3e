package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.RepoFiles;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.api.source.RepoRefs;
import dev.plumb.sandbox.git.GitFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RevisionsTest extends GitFixture {
    @Test
    void everyKindOfNameResolvesToItsCommit() {
        String first = repo.commit("a", "1");
        String second = repo.commit("a", "2");
        String topic = repo.commitOn("feature/x", Map.of("a", "3"));
        String side = repo.commitOn("side", Map.of("a", "4"));
        repo.annotatedTag("v1.0.0", first);
        repo.tag("v1.2.0", second);
        repo.tag("v1.3.0-rc.1", topic);
        repo.tag("1.2", first);

        assertThat(open(side.substring(0, 7)).revision()).isEqualTo(side);
        Map.of(
                        "",
                        second,
                        "HEAD",
                        second,
                        " main ",
                        second,
                        "refs/heads/feature/x",
                        topic,
                        "feature/x",
                        topic,
                        "v1.0.0",
                        first,
                        "1.2",
                        first,
                        "1.*",
                        second,
                        ">=1.0.0-0",
                        topic,
                        first.toUpperCase(Locale.ROOT),
                        first)
                .forEach((name, commit) ->
                        assertThat(open(name).revision()).as(name).isEqualTo(commit));
    }

    @Test
    void whatNamesNothingOrTwoThingsIsAnError() {
        refusal("HEAD").hasMessageContaining("no commits");
        repo.tag("stable", repo.commit("a", "1"));
        repo.branch("stable", repo.commit("a", "2"));

        refusal("stable").hasMessageContaining("refs/heads/stable and refs/tags/stable");
        refusal("nowhere").hasMessageContaining("'nowhere'");
        refusal("9.*").hasMessageContaining("no tag is in that range");
        refusal("a".repeat(40)).hasMessageContaining("unable to resolve '" + "a".repeat(40));
        refusal(open("main").entry("a").orElseThrow().id()).hasMessageContaining("is not a commit");
        assertThat(open("refs/heads/stable").revision()).isEqualTo(repo.head());
    }

    @Test
    void forcedPushesAndRenamedBranchesAreFollowed() {
        String first = repo.commit("a", "1");
        String second = repo.commitOn("topic", Map.of("a", "2"));
        assertThat(open("topic").revision()).isEqualTo(second);

        repo.branch("topic", first);
        assertThat(open("topic").revision()).isEqualTo(first);

        repo.deleteRef("refs/heads/topic");
        repo.branch("topic/renamed", second);
        refusal("topic").hasMessageContaining("unable to resolve");
        assertThat(open("topic/renamed").revision()).isEqualTo(second);
    }

    @Test
    void aCommitOnNoBranchIsFetchedAlone() throws IOException {
        repo.commit("a", "1");
        String proposed = repo.commitOn("topic", Map.of("a", "2"));
        var review = repo.repository().updateRef("refs/pull/1/head");
        review.setNewObjectId(repo.repository().resolve(repo.commitOn("topic", Map.of("a", "3"))));
        review.update();
        repo.deleteRef("refs/heads/topic");

        assertThat(Setup.text(open(proposed), "a")).isEqualTo("2");
    }

    @Test
    void describesCommitsRefsAndFiles() {
        String commit = repo.commitOn(
                "main",
                "Add the shop",
                Map.of("b/c.json", "{}", "b.txt", "text", "d.json", GitFile.symlink("b/../b/c.json")));
        repo.annotatedTag("v1", commit);
        RepoQuery query = setup.query(repo.url(), "v1");

        CommitInfo info = store.commit(query).join();
        assertThat(info)
                .extracting(CommitInfo::id, CommitInfo::message, CommitInfo::tags)
                .containsExactly(commit, "Add the shop", List.of("v1"));
        assertThat(store.refs(query).join()).isEqualTo(new RepoRefs(List.of("main"), List.of("v1")));
        RepoFiles files = store.files(query, path -> path.endsWith(".json")).join();
        assertThat(files.paths()).containsExactly("b.txt", "b/c.json", "d.json");
        assertThat(files.contents()).containsOnlyKeys("b/c.json", "d.json");
        assertThat(files.contents().get("d.json")).asString(UTF_8).isEqualTo("{}");
    }

    @Test
    void localPathsAreReadOnlyBeneathTheAllowedFolders() throws IOException {
        String commit = repo.commit("a", "1");
        Path allowed = Files.createDirectories(folder.resolve("allowed"));
        Path link = Files.createSymbolicLink(allowed.resolve("link"), repo.directory());
        store.close();
        store = new GitStore(clones(), List.of(allowed));
        refusal(setup.query(repo.directory().toString(), "main")).hasMessageContaining("outside the folders");
        refusal(setup.query("file://" + link, "main")).hasMessageContaining("outside the folders");

        store.close();
        store = new GitStore(clones(), List.of(folder));
        assertThat(open(setup.query("file://" + link, "HEAD")).revision()).isEqualTo(commit);
        String next = repo.commit("a", "2");
        assertThat(open(setup.query("file://" + link, "HEAD")).revision()).isEqualTo(next);
        refusal(setup.query(allowed.toString(), "main")).hasMessageContaining("no Git repository");
    }
}
