package dev.plumb.api.repository;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Installation;
import dev.plumb.api.repository.Repositories.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RepositoriesTest {
    private static final Installation INSTALLATION = Installation.of(
            "argocd",
            List.of(
                    secret(Kind.REPOSITORY, "https://example.com/team/shop.git", "", "shared\n"),
                    secret(Kind.REPOSITORY, "https://example.com/team/shop", "blue", "blue's"),
                    secret(Kind.REPOSITORY, "https://other.example/private", "blue", "blue's"),
                    secret(Kind.REPOSITORY, "https://example.com/team/bare", "", ""),
                    secret(Kind.TEMPLATE, "https://example.com", "", "host"),
                    secret(Kind.TEMPLATE, "https://port.example:80", "", "port"),
                    secret(Kind.TEMPLATE, "ssh://git@ssh.example", "", "ssh"),
                    secret(Kind.TEMPLATE, "https://example.com/team", "", "team")));

    @ParameterizedTest(name = "{0} in project {1} uses {2}")
    @CsvSource({
        "https://EXAMPLE.com/team/shop,      red,  shared",
        "https://example.com/team/shop.git,  blue, blue's",
        "https://other.example/private,      red,  ''",
        "https://other.example/private,      '',   ''",
        "https://example.com/team/bare,      red,  team",
        "https://example.com/elsewhere,      red,  host",
        "https://example.com.other.example/, red,  ''",
        "https://example.com@other.example/, red,  ''",
        "https://example.com:8443/team/a,    red,  host",
        "https://port.example:80/a,          red,  port",
        "https://port.example:8080/a,        red,  ''",
        "ssh://git@ssh.example:7999/a,       red,  ssh",
    })
    void findsTheCredentialsThatAProjectMayUse(String url, String project, String password) {
        Repository found = Repositories.find(INSTALLATION, url, project);
        assertThat(found.password()).isEqualTo(password);
        assertThat(found.url()).isEqualTo(url);
    }

    @Test
    void printsNoCredentials() {
        assertThat(Repositories.of(INSTALLATION).all().toString())
                .contains("shop")
                .doesNotContain("shared");
    }

    private static ObjectNode secret(Kind kind, String url, String project, String password) {
        return Repositories.toSecret(
                Repository.anonymous(url).with("project", project).with("password", password), kind, "argocd");
    }
}
