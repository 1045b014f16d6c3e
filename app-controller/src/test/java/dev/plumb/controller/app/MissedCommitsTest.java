package dev.plumb.controller.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plumb.api.config.Installation;
import dev.plumb.api.model.Application;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.source.RepoFiles;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.api.source.RepoRefs;
import dev.plumb.api.yaml.Yaml;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MissedCommitsTest {
    private static final String SHOP = "https://example.com/shop";
    private static final Installation INSTALLATION = Installation.of("argocd", List.of(Yaml.read("""
            kind: AppProject
            metadata: {name: default, namespace: argocd}
            spec: {sourceRepos: ['https://example.com/shop', 'https://example.com/charts'], destinations: [{server: '*', namespace: '*'}]}
            """, "project")));

    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final List<String> touched = new CopyOnWriteArrayList<>();
    private final MissedCommits missed = new MissedCommits(new ChangedCart());

    @Test
    void oneQuestionFindsWhichApplicationsWereTouched() {
        check(SHOP, "till", "c1");
        check(SHOP, "cart", "c1");

        await().until(() -> !touched.isEmpty());
        assertThat(touched).containsExactly("cart");
        assertThat(asked).containsExactly(SHOP + " c1");
    }

    @Test
    void nothingIsFetchedForAForbiddenRepositoryOrWithNoRecordedRevision() {
        check("https://example.com/forbidden", "cart", "c1");
        check(SHOP, "cart", "");
        check(SHOP, "cart", "c2");

        await().until(() -> asked.contains(SHOP + " c2"));
        assertThat(asked).hasSize(1);
    }

    /** Since any commit but "lost", cart/web.yaml has changed. */
    @ParameterizedTest(name = "{0} at {1}, having read {2}: {3}")
    @CsvSource(delimiter = '|', textBlock = """
            shop, path: till                              | c1    | till | false
            shop, path: till                              | c1    | cart | true
            shop, path: till                              | lost  | till | true
            shop, path: till                              | ''    | till | true
            forbidden, path: till                         | c1    | till | true
            charts, chart: till, targetRevision: 1.2.0    | 1.2.0 | cart | false
            charts, chart: till, targetRevision: 1.2.x    | 1.2.0 | till | true
            """)
    void onlyWhatIsKnownToBeUntouchedIsLeftAlone(String source, String revision, String read, boolean woken) {
        MissedCommits.Recorded app = recorded("repoURL: https://example.com/" + source, revision, read);

        assertThat(missed.mayHaveTouched(app, Freshness.ANY).join()).isEqualTo(woken);
    }

    private void check(String url, String path, String revision) {
        missed.ifTouched(
                recorded("repoURL: '%s', path: %s".formatted(url, path), revision, path),
                Freshness.ANY,
                () -> touched.add(path));
    }

    private static MissedCommits.Recorded recorded(String source, String revision, String read) {
        Application app = Application.of(Yaml.read("""
                metadata: {name: shop, namespace: argocd, annotations: {state.plumb.dev/at-rest: '{"paths": ["%s"]}'}}
                spec:
                  project: default
                  source: {%s}
                  destination: {server: 'https://kubernetes.default.svc', namespace: web}
                status: {sync: {status: Synced, revision: '%s'}}
                """.formatted(read, source, revision), "application"));
        return MissedCommits.Recorded.of(app, INSTALLATION);
    }

    private final class ChangedCart implements ManifestSource {
        @Override
        public CompletableFuture<List<String>> changedPaths(RepoQuery query, String sinceCommit) {
            asked.add(query.repoURL() + " " + sinceCommit);
            return sinceCommit.equals("lost")
                    ? CompletableFuture.failedFuture(new IllegalStateException("no such commit"))
                    : CompletableFuture.completedFuture(List.of("cart/web.yaml"));
        }

        @Override
        public CompletableFuture<Rendered> render(RenderRequest request) {
            throw new UnsupportedOperationException();
        }

        @Override
        public CompletableFuture<RepoFiles> files(RepoQuery query, Predicate<String> wantedPaths) {
            throw new UnsupportedOperationException();
        }

        @Override
        public CompletableFuture<CommitInfo> commit(RepoQuery query) {
            throw new UnsupportedOperationException();
        }

        @Override
        public CompletableFuture<RepoRefs> refs(RepoQuery query) {
            throw new UnsupportedOperationException();
        }
    }
}
