package dev.plumb.repo.git;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.sandbox.git.GitHost;
import dev.plumb.sandbox.git.GitRepo;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store and a loopback host for each test. */
abstract class GitFixture {
    @TempDir
    Path folder;

    final Setup setup = new Setup();
    GitHost host;
    GitRepo repo;
    GitStore store;

    @BeforeEach
    void start() {
        JGitSetup.ensure();
        host = GitHost.start(folder.resolve("host"));
        repo = host.repo("shop");
        store = new GitStore(clones(), List.of());
    }

    @AfterEach
    void stop() {
        store.close();
        host.close();
    }

    Path clones() {
        return folder.resolve("clones");
    }

    void restart() {
        store.close();
        store = new GitStore(clones(), List.of());
    }

    GitTree open(String revision) {
        return open(setup.query(repo.url(), revision));
    }

    GitTree open(RepoQuery query) {
        return ProblemException.await(store.open(query).orTimeout(30, TimeUnit.SECONDS));
    }

    AbstractThrowableAssert<?, ? extends Throwable> refusal(RepoQuery query) {
        return assertThatThrownBy(() -> open(query)).isInstanceOf(ProblemException.class);
    }

    AbstractThrowableAssert<?, ? extends Throwable> refusal(String revision) {
        return refusal(setup.query(repo.url(), revision));
    }
}
