package dev.plumb.sandbox.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitHostTest {
    @TempDir
    Path folder;

    private GitHost host;
    private GitRepo repo;

    @BeforeEach
    void start() {
        host = GitHost.start(folder.resolve("host"));
        repo = host.repo("team/shop");
        repo.commit(Map.of("a.yaml", "a", "old/b.yaml", "b", "old/c.yaml", "c", "d.yaml", "d"));
    }

    @AfterEach
    void stop() {
        host.close();
    }

    @Test
    void aCloneHoldsWhatWasCommittedAndCanPushBack() throws Exception {
        repo.delete("old", "d.yaml");
        repo.commit("link.yaml", GitFile.symlink("a.yaml"));
        Path work = folder.resolve("work");

        try (Git git = Git.cloneRepository()
                .setURI(repo.url())
                .setDirectory(work.toFile())
                .call()) {
            assertThat(work.toFile().list()).containsExactlyInAnyOrder(".git", "a.yaml", "link.yaml");
            assertThat(work.resolve("link.yaml")).isSymbolicLink().hasContent("a");

            String pushed =
                    git.commit().setMessage("Nothing").setSign(false).call().name();
            git.push().call();
            assertThat(repo.head()).isEqualTo(pushed);
        }
    }

    @Test
    void listsBranchesAndTags() throws Exception {
        String topic = repo.commitOn("topic", Map.of("a.yaml", "other"));
        repo.annotatedTag("v1", "topic");
        repo.tag("gone", "main");
        repo.deleteRef("refs/tags/gone");

        Map<String, Ref> refs = Git.lsRemoteRepository().setRemote(repo.url()).callAsMap();

        assertThat(refs).containsOnlyKeys("HEAD", "refs/heads/main", "refs/heads/topic", "refs/tags/v1");
        assertThat(refs.get("refs/tags/v1").getPeeledObjectId().name())
                .isEqualTo(topic)
                .isNotEqualTo(repo.head());
    }

    @Test
    void refusesDuringAnOutageAndWithoutThePassword() throws Exception {
        var list = Git.lsRemoteRepository().setRemote(repo.url());
        repo.goDown();
        assertThatThrownBy(list::call).hasMessageContaining("503");
        assertThat(repo.requests()).isEqualTo(1);

        repo.recover();
        repo.requirePassword("git", "right");
        assertThatThrownBy(list.setCredentialsProvider(new UsernamePasswordCredentialsProvider("git", "wrong"))::call)
                .hasMessageContaining("not authorized");
        assertThat(list.setCredentialsProvider(new UsernamePasswordCredentialsProvider("git", "right"))
                        .call())
                .isNotEmpty();
    }
}
