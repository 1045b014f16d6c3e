package dev.plumb.controller.appset.provider;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Generator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** GitLab's REST API. */
public final class GitLab implements RepositoryHost {
    private final JsonHttp http;

    public GitLab(String api, String token, Trust trust) {
        http = JsonHttp.at(JsonHttp.ending(api.isEmpty() ? "https://gitlab.com" : api, "/api/v4"), trust)
                .authorized("PRIVATE-TOKEN", "", token);
    }

    public List<PullRequest> mergeRequests(Generator.GitLabProject project) {
        String path = "/projects/" + JsonHttp.encode(project.project()) + "/merge_requests?per_page=100"
                + option("state", project.pullRequestState()) + option("labels", String.join(",", project.labels()));
        return http.list(
                path,
                "iid",
                item -> new PullRequest(
                        Json.number(item, "iid"),
                        Json.text(item, "title"),
                        Json.text(item, "author", "username"),
                        Json.text(item, "source_branch"),
                        Json.text(item, "target_branch"),
                        Json.text(item, "sha"),
                        Binder.readList(item.path("labels"), String.class)));
    }

    public List<HostedRepository> projects(Generator.GitLabGroup group) {
        String path = "/groups/" + JsonHttp.encode(group.group()) + "/projects?per_page=100&include_subgroups="
                + group.includeSubgroups() + "&with_shared=" + requireNonNullElse(group.includeSharedProjects(), true)
                + option("topic", group.topic());
        return http.list(
                path,
                "id",
                item -> new HostedRepository(
                        Json.number(item, "id"),
                        Json.text(item, "namespace", "full_path"),
                        Json.text(item, "path"),
                        Json.text(item, "ssh_url_to_repo"),
                        Json.text(item, "http_url_to_repo"),
                        Json.text(item, "default_branch"),
                        Binder.readList(item.path("topics"), String.class)));
    }

    @Override
    public List<Branch> branches(HostedRepository repository) {
        return repository.defaultBranch().isEmpty()
                ? List.of()
                : http.list(of(repository) + "/branches?per_page=100", "name", GitLab::branch);
    }

    @Override
    public Optional<Branch> defaultBranch(HostedRepository repository) {
        return Optional.of(repository.defaultBranch())
                .filter(name -> !name.isEmpty())
                .flatMap(name -> http.find(of(repository) + "/branches/" + JsonHttp.encode(name)))
                .map(GitLab::branch);
    }

    @Override
    public boolean hasPath(HostedRepository repository, String branch, String path) {
        String named = JsonHttp.encode(path.replaceAll("^/+|/+$", ""));
        String ref = "ref=" + JsonHttp.encode(branch);
        // For a directory that is missing, older versions answer with an empty list and newer ones with 404.
        return http.find(of(repository) + "/files/" + named + "?" + ref).isPresent()
                || http.find(of(repository) + "/tree?per_page=1&path=" + named + "&" + ref)
                        .filter(entries -> !entries.isEmpty())
                        .isPresent();
    }

    private static String of(HostedRepository repository) {
        return "/projects/" + repository.id() + "/repository";
    }

    private static String option(String name, String value) {
        return value.isEmpty() ? "" : "&" + name + "=" + JsonHttp.encode(value);
    }

    private static Branch branch(JsonNode item) {
        return new Branch(Json.text(item, "name"), Json.text(item, "commit", "id"));
    }
}
