package dev.plumb.api.repository;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.source.Push;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepoUrlsTest {
    @ParameterizedTest
    @CsvSource({
        "' HTTPS://Example.com/Shop.git ', https://example.com/shop",
        "git@example.com:team/shop.git,    git@example.com/team/shop",
        "ssh://git@example.com:22/shop,    git@example.com:22/shop",
        "https://example.com/shop/,        https://example.com/shop/",
    })
    void normalizes(String url, String normal) {
        assertThat(RepoUrls.normalize(url)).isEqualTo(normal);
    }

    @ParameterizedTest
    @CsvSource({
        "https://me:token@example.com/a@b, https://example.com/a@b",
        "https://token@example.com,        https://example.com",
        "ssh://git@example.com/shop,       ssh://git@example.com/shop",
        "ssh://git:word@example.com/shop,  ssh://example.com/shop",
        "git@example.com:shop,             git@example.com:shop",
    })
    void showsNoPassword(String url, String shown) {
        assertThat(RepoUrls.display(url)).isEqualTo(shown);
    }

    @ParameterizedTest(name = "{2} moves {0} at {1}: {3}")
    @CsvSource({
        "git@Example.com:team/shop.git,            HEAD,           refs/heads/main,  true",
        "ssh://git@ssh.example.com:443/team/shop/, '',             refs/heads/main,  true",
        "https://example.com/team/shop,            HEAD,           refs/heads/other, false",
        "https://example.com/team/shop,            feature/a,      refs/heads/feature/a, true",
        "https://example.com/team/shop,            refs/tags/v1,   refs/tags/v1,     true",
        "https://example.com/team/shop,            1.*,            refs/tags/v1.4.0, true",
        "https://example.com/team/shop,            1.*,            refs/tags/v2.0.0, false",
        "https://example.com/team/shop-two,        main,           refs/heads/main,  false",
    })
    void pushMatchesItsRepositoryAndRevision(String url, String revision, String ref, boolean expected) {
        Push push = new Push(List.of("https://example.com/team/shop"), List.of(ref), "main", List.of(), Instant.EPOCH);
        assertThat(RepoUrls.matches(push, url, revision)).isEqualTo(expected);
    }
}
