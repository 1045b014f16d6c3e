package dev.plumb.controller.appset.provider;

import dev.plumb.api.json.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Gitea's REST API. */
public final class Gitea implements RepositoryHost {
    private final JsonHttp http;

    public Gitea(String api, String token, Trust trust) {
        http = JsonHttp.at(JsonHttp.ending(api, "/api/v1"), trust).authorized("Authorization", "token ", token);
    }

    public List<PullRequest> pullRequests(String owner, String repository) {
        return http.list(
                HostedRepository.apiPath(owner, repository) + "/pulls?state=open&limit=50&page=1",
                "number",
                PullRequest::of);
    }

    public List<HostedRepository> repositories(String owner) {
        return http.list(
                "/orgs/" + JsonHttp.encode(owner) + "/repos?limit=50&page=1",
                "id",
                item -> HostedRepository.of(item, labels(owner, Json.text(item, "name"))));
    }

    private List<String> labels(String owner, String repository) {
        return http.list(
                HostedRepository.apiPath(owner, repository) + "/labels?limit=50&page=1",
                "id",
                label -> Json.text(label, "name"));
    }

    @Override
    public List<Branch> branches(HostedRepository repository) {
        return http.list(repository.apiPath() + "/branches?limit=50&page=1", "name", Gitea::branch);
    }

    @Override
    public Optional<Branch> defaultBranch(HostedRepository repository) {
        return Optional.of(branch(
                http.get(repository.apiPath() + "/branches/" + JsonHttp.encodePath(repository.defaultBranch()))));
    }

    @Override
    public boolean hasPath(HostedRepository repository, String branch, String path) {
        return http.find(repository.contentsPath(branch, path)).isPresent();
    }

    private static Branch branch(JsonNode item) {
        return new Branch(Json.text(item, "name"), Json.text(item, "commit", "id"));
    }
}
