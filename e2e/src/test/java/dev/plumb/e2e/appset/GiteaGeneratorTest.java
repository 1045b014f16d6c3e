package dev.plumb.e2e.appset;

import dev.plumb.api.json.Json;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.LabTest;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.gitea.Gitea;
import dev.plumb.sandbox.gitea.GiteaRepo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@LabTest
class GiteaGeneratorTest {
    private final Gitea gitea = Gitea.shared();

    @Test
    void aPullRequestGetsAnApplicationFromItsWebhookUntilItIsClosed(Scene scene) {
        SetFixture sets = new SetFixture(scene);
        GiteaRepo repo = gitea.createRepo(scene.name());
        repo.addWebhook(scene.engine().url() + "/api/webhook", "");
        repo.commitOnNewBranch("feat/new_cart", Map.of("a.txt", "a"));
        scene.install(set(
                sets,
                "{{branch_slug}}",
                Map.of("pullRequest", Map.of("gitea", host(scene, Gitea.USER, Map.of("repo", scene.name()))))));
        sets.set().expect("status.health.status", "Healthy");

        long number = repo.openPullRequest("feat/new_cart", "A new cart");
        sets.expectGenerated("feat-new-cart");

        repo.closePullRequest(number);
        sets.expectGenerated();
    }

    @Test
    void anOrganisationsRepositoriesAreFilteredByLabelsBeyondTheFirstPageAndByPath(Scene scene) {
        SetFixture sets = new SetFixture(scene);
        gitea.post("/orgs", Json.object().put("username", scene.name()));
        gitea.createRepo(scene.name(), "docs");
        GiteaRepo web = gitea.createRepo(scene.name(), "web");
        web.commitOnNewBranch("feat/k8s", Map.of("k8s/a.txt", "a"));
        for (int i = 10; i <= 60; i++) {
            gitea.post(
                    web.apiPath() + "/labels",
                    Json.object().put("name", "label" + i).put("color", "#000000"));
        }

        scene.install(set(
                sets,
                "{{repository}}-{{branchNormalized}}",
                Map.of(
                        "scmProvider",
                        Map.of(
                                "gitea", host(scene, scene.name(), Map.of("allBranches", true)),
                                "filters",
                                        List.of(
                                                Map.of("labelMatch", "label60"),
                                                Map.of("pathsExist", List.of("k8s")))))));

        sets.expectGenerated("web-feat-k8s");
    }

    private Map<String, Object> host(Scene scene, String owner, Map<String, Object> more) {
        scene.install(Docs.secret(scene.name(), Map.of("token", gitea.token())));
        Map<String, Object> host = new HashMap<>(more);
        host.putAll(Map.of(
                "owner", owner, "api", gitea.url(), "tokenRef", Map.of("secretName", scene.name(), "key", "token")));
        return host;
    }

    private static Doc set(SetFixture sets, String suffix, Map<String, Object> generator) {
        sets.commitConfigMaps("base");
        return sets.manifest()
                .set("spec.generators", List.of(generator))
                .set("spec.template.metadata", Map.of("name", sets.scene().name() + "-" + suffix))
                .set("spec.template.spec.source.path", "base");
    }
}
