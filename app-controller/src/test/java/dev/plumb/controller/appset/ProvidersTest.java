package dev.plumb.controller.appset;

import static dev.plumb.controller.appset.Samples.render;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvidersTest {
    private static final String TOKEN = "{kind: Secret, metadata: {name: scm}, data: {token: \"s3cret-token\\n\"}}";
    private static final String PULLS = "/api/v3/repos/shop/web/pulls?state=open&per_page=100";

    private final LocalApi api = new LocalApi();

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void gitHubPullRequestsAreReadFromEveryPageAndFiltered() {
        api.reply(
                PULLS,
                200,
                "[" + pull(1, "Feat/Ünï_cart & co", "preview") + "," + pull(2, "feat/b", "other") + "]",
                "Link",
                "<" + api.url() + "/api/v3/repositories/7/pulls?page=2>; rel=\"next\", <" + api.url()
                        + "/last>; rel=\"last\"");
        api.reply(
                "/api/v3/repositories/7/pulls?page=2",
                200,
                "[" + pull(1, "Feat/Ünï_cart & co", "preview") + "," + pull(3, "fix/c", "preview") + ","
                        + pull(4, "chore", "preview") + "]");

        assertThat(render(
                        gitHubPulls(
                                "labels: [preview]",
                                "filters: [{branchMatch: '(?i)^feat', targetBranchMatch: main}, {titleMatch: '3$'}]"),
                        "pr-{{.number}}",
                        "{{.branch_slug}} {{.target_branch}} {{.author}} {{.head_short_sha}} {{.head_short_sha_7}} {{.labels}}",
                        TOKEN))
                .containsExactly(
                        "feat-uni-cart-and-co main dev 01234567 0123456 [preview]",
                        "fix-c main dev 01234567 0123456 [preview]");
        assertThat(api.requests)
                .extracting(request -> request.header("Authorization"))
                .containsOnly("Bearer s3cret-token");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 | {message: Bad credentials s3cret-token} | X-None | 0 | answered 401: Bad credentials
            403 | {message: API rate limit exceeded} | X-RateLimit-Remaining | 0 | rate limit is used up
            404 | {} | X-None | 0 | breaks off
            502 | down | X-None | 0 | answered 502
            200 | {message: hello} | X-None | 0 | did not answer with the list
            """)
    void aFailedLaterPageIsAnErrorAndNotAShorterList(
            int status, String body, String header, String value, String message) {
        api.reply(PULLS, 200, "[" + pull(1, "a", "x") + "]", "Link", "<" + api.url() + "/page2>; rel=\"next\"");
        api.reply("/page2", status, body, header, value);

        assertThatThrownBy(
                        () -> render(gitHubPulls("", "continueOnRepoNotFoundError: true"), "pr-{{number}}", "", TOKEN))
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret-token");
    }

    @Test
    void aPullRequestThatSlipsOntoAnEarlierPageIsNotLost() {
        String next = "<" + api.url() + "/page2>; rel=\"next\"";
        api.reply(PULLS, 200, "[" + pull(4, "closing", "x") + "," + pull(3, "c", "x") + "]", "Link", next);
        api.onlyOnce(PULLS);
        api.reply(PULLS, 200, "[" + pull(3, "c", "x") + "," + pull(2, "slipped", "x") + "]", "Link", next);
        api.reply("/page2", 200, "[" + pull(1, "a", "x") + "]");

        assertThat(render(gitHubPulls("", ""), "pr-{{number}}", "{{branch}}", TOKEN))
                .contains("a", "slipped", "c");
    }

    @Test
    void aMissingRepositoryIsEmptyOnlyWhereTheSetSaysSo() {
        assertThat(render(gitHubPulls("", "continueOnRepoNotFoundError: true"), "a", "", TOKEN))
                .isEmpty();
        assertThatThrownBy(() -> render(gitHubPulls("", ""), "a", "", TOKEN)).hasMessageContaining("answered 404");
        assertThatThrownBy(() -> render(gitHubPulls("", "continueOnRepoNotFoundError: true"), "a", ""))
                .hasMessageContaining("Secret scm does not exist");
    }

    @Test
    void theTokenFollowsNoLinkOrRedirectToAnotherServer() {
        try (LocalApi other = new LocalApi()) {
            api.reply(PULLS, 200, "[]", "Link", "<" + other.url() + "/pulls?page=2>; rel=\"next\"");
            api.reply("/api/v3/repos/shop/web/pulls?page=2", 301, "{}", "Location", "/renamed");
            api.reply("/renamed", 302, "{}", "Location", other.url());

            assertThatThrownBy(() -> render(gitHubPulls("", ""), "a", "", TOKEN))
                    .hasMessageContaining("redirects to another host");
            assertThat(api.requests).hasSize(3);
            assertThat(other.requests).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "enable.scm.providers, false, switched off",
        "allowed.scm.providers, https://git.example.com, is not in",
        "enable.tokenref.strict.mode, true, scm-creds"
    })
    void theOperatorsLimitsAreCheckedBeforeAnyRequest(String key, String value, String message) {
        String parameters = "{kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {applicationsetcontroller."
                + key + ": '" + value + "'}}";
        assertThatThrownBy(() -> render(gitHubPulls("", ""), "a", "", TOKEN, parameters))
                .hasMessageContaining(message);
        assertThat(api.requests).isEmpty();
    }

    @Test
    void aGitHubAppSignsInWithItsKey() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair keys = generator.generateKeyPair();
        byte[] pkcs8 = keys.getPrivate().getEncoded();
        String pkcs1 = Base64.getEncoder().encodeToString(Arrays.copyOfRange(pkcs8, 26, pkcs8.length));
        String secret = """
                {kind: Secret, metadata: {name: app, labels: {argocd.argoproj.io/secret-type: repo-creds}}, data: {githubAppID: 5, githubAppInstallationID: 9,
                 githubAppEnterpriseBaseUrl: "%s", githubAppPrivateKey: "-----BEGIN RSA PRIVATE KEY-----\\n%s\\n-----END RSA PRIVATE KEY-----"}}""";
        api.reply("/api/v3/app/installations/9/access_tokens", 201, "{token: minted}");
        api.reply(PULLS, 200, "[" + pull(1, "a", "x") + "]");

        assertThat(render(gitHubPulls("appSecretName: app", ""), "a", "{{number}}", secret.formatted(api.url(), pkcs1)))
                .containsExactly("1");

        String[] jwt = api.requests
                .get(0)
                .header("Authorization")
                .substring("Bearer ".length())
                .split("\\.");
        Signature verifier = Signature.getInstance("SHA256withRSA");
        verifier.initVerify(keys.getPublic());
        verifier.update((jwt[0] + "." + jwt[1]).getBytes(UTF_8));
        assertThat(verifier.verify(Base64.getUrlDecoder().decode(jwt[2]))).isTrue();
        assertThat(api.requests.get(1).header("Authorization")).isEqualTo("Bearer minted");
        assertThatThrownBy(() -> render(
                        gitHubPulls("appSecretName: app", ""),
                        "a",
                        "",
                        secret.formatted("https://git.example.com", pkcs1)))
                .hasMessageContaining("credentials for another host");
    }

    @Test
    void gitHubRepositoriesMustPassBothGroupsOfFilters() {
        api.reply(
                "/api/v3/orgs/shop/repos?per_page=100",
                200,
                Stream.of("web", "docs", "bare", "empty")
                        .map(name ->
                                "{id: %d, name: %s, owner: {login: shop}, default_branch: main, topics: [%s, java], ssh_url: 'git@example.com:%2$s.git'}"
                                        .formatted(name.hashCode(), name, name.equals("docs") ? "text" : "deploy"))
                        .toList()
                        .toString());
        for (String name : List.of("web", "docs", "bare")) {
            api.reply("/api/v3/repos/shop/" + name + "/branches/main", 200, "{name: main, commit: {sha: abcdef0123}}");
            api.reply(
                    "/api/v3/repos/shop/" + name + "/contents/k8s/base?ref=main",
                    name.equals("bare") ? 404 : 200,
                    "[]");
        }

        assertThat(render(
                        "{scmProvider: {github: {organization: shop, api: '" + api.url()
                                + "'}, filters: [{labelMatch: ^deploy}, {pathsExist: [k8s/base]}]}}",
                        "{{repository}}",
                        "{{organization}} {{url}} {{branch}} {{short_sha}} {{labels}} {{repository_id}}"))
                .containsExactly("shop git@example.com:web.git main abcdef01 deploy,java {{repository_id}}");
    }

    @Test
    void gitLabMergeRequestsFollowItsPageHeader() {
        String path = "/api/v4/projects/shop%2Fweb/merge_requests?per_page=100&state=opened&labels=preview";
        String request =
                "[{iid: %d, title: t, source_branch: b%1$d, target_branch: main, sha: abc, labels: [preview], author: {username: dev}}]";
        api.reply(path, 200, request.formatted(1), "X-Next-Page", "2");
        api.reply(path + "&page=2", 200, request.formatted(2), "X-Next-Page", "");

        assertThat(render(
                        "{pullRequest: {gitlab: {project: shop/web, pullRequestState: opened, labels: [preview], tokenRef: {secretName: scm, key: token}, api: '"
                                + api.url() + "/'}}}",
                        "mr-{{number}}",
                        "{{branch}} {{author}} {{head_short_sha}}",
                        TOKEN))
                .containsExactly("b1 dev abc", "b2 dev abc");
        assertThat(api.requests)
                .extracting(sent -> sent.header("Private-token"))
                .containsOnly("s3cret-token");
    }

    @Test
    void gitLabGivesEveryBranchThatHasADirectory() {
        api.reply(
                "/api/v4/groups/shop/projects?per_page=100&include_subgroups=true&with_shared=true&topic=k8s",
                200,
                "[{id: 7, path: web, namespace: {full_path: shop/eu}, default_branch: main, http_url_to_repo: 'https://example.com/web.git'}, {id: 8, path: empty}]");
        api.reply(
                "/api/v4/projects/7/repository/branches?per_page=100",
                200,
                "[{name: main, commit: {id: a1}}, {name: feat/X, commit: {id: b2}}]");
        api.reply("/api/v4/projects/7/repository/tree?per_page=1&path=k8s&ref=feat%2FX", 200, "[{name: a.yaml}]");
        api.reply("/api/v4/projects/7/repository/tree?per_page=1&path=k8s&ref=main", 200, "[]");

        assertThat(render(
                        "{scmProvider: {cloneProtocol: https, filters: [{pathsExist: [k8s]}], gitlab: {group: shop, topic: k8s, includeSubgroups: true, allBranches: true, api: '"
                                + api.url() + "'}}}",
                        "{{.branchNormalized}}",
                        "{{.organization}} {{.repository_id}} {{.url}} {{.branchNormalized}} {{.sha}}"))
                .containsExactly("shop/eu 7 https://example.com/web.git feat-x b2");
    }

    @Test
    void aPluginIsSentItsInputAndToken() {
        String plugin = "{plugin: {configMapRef: {name: tenants}, input: {parameters: {region: eu}}}}";
        String config = "{kind: ConfigMap, metadata: {name: tenants}, data: {baseUrl: '" + api.url()
                + "', token: '$scm:token'}}";
        api.reply("/api/v1/getparams.execute", 200, "output: {parameters: [{id: a, db: {size: 2}}]}");

        assertThat(render(plugin, "{{id}}", "{{db.size}}", config, TOKEN)).containsExactly("2");
        assertThat(render(plugin, "{{.id}}", "{{.generator.input.parameters.region}}", config, TOKEN))
                .containsExactly("eu");
        assertThat(api.requests.get(0).body())
                .isEqualTo("{\"applicationSetName\":\"shop\",\"input\":{\"parameters\":{\"region\":\"eu\"}}}");
        assertThat(api.requests.get(0).header("Authorization")).isEqualTo("Bearer s3cret-token");

        api.reply("/api/v1/getparams.execute", 200, "status: starting");
        assertThatThrownBy(() -> render(plugin, "a", "", config, TOKEN))
                .hasMessageContaining("no list at output.parameters");
        assertThatThrownBy(() -> render(plugin, "a", "", config.replace("$scm:token", "literal")))
                .hasMessageContaining("token is not a reference");
    }

    private String gitHubPulls(String hostFields, String generatorFields) {
        return "{pullRequest: {github: {owner: shop, repo: web, tokenRef: {secretName: scm, key: token}, api: '"
                + api.url() + "', " + hostFields + "}, " + generatorFields + "}}";
    }

    private static String pull(int number, String branch, String label) {
        return "{number: %d, title: Change %1$d, user: {login: dev}, head: {ref: '%s', sha: 0123456789ab}, base: {ref: main}, labels: [{name: %s}]}"
                .formatted(number, branch, label);
    }
}
