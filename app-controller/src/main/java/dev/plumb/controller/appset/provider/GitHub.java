package dev.plumb.controller.appset.provider;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.GitHubAppClaim;
import dev.plumb.api.repository.RepoUrls;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** GitHub's REST API, at github.com or on an Enterprise server. */
public final class GitHub implements RepositoryHost {
    private static final String PUBLIC_API = "https://api.github.com";

    private final JsonHttp http;

    private GitHub(JsonHttp http) {
        this.http = http;
    }

    public static GitHub withToken(String api, String token) {
        return new GitHub(JsonHttp.at(root(api), Trust.SYSTEM).authorized("Authorization", "Bearer ", token));
    }

    /** Signs in as the installation of the GitHub App that a credential Secret describes, at that Secret's own host. */
    public static GitHub asApp(String api, Installation.Data secret) {
        Settings keys = new Settings(secret.metadata().name(), secret.values());
        String enterprise = keys.text("githubAppEnterpriseBaseUrl");
        String root = root(api.isEmpty() ? enterprise : api);
        String host = RepoUrls.host(root);
        String owner = RepoUrls.host(enterprise.isEmpty() ? keys.text("url") : enterprise);
        if (!host.equals(owner) && !host.equals("api." + owner) && !(owner.isEmpty() && root.equals(PUBLIC_API))) {
            throw new ProblemException(
                    Reason.FORBIDDEN,
                    "Secret " + secret.metadata().name() + " holds credentials for another host than " + host,
                    "Set its githubAppEnterpriseBaseUrl, or correct api.");
        }
        String claim = GitHubAppClaim.sign(keys.text("githubAppID"), keys.text("githubAppPrivateKey"), Instant.now());
        JsonNode reply = JsonHttp.at(root, Trust.SYSTEM)
                .authorized("Authorization", "Bearer ", claim)
                .post(
                        "/app/installations/" + JsonHttp.encode(keys.text("githubAppInstallationID"))
                                + "/access_tokens",
                        Json.object());
        if (Json.text(reply, "token").isEmpty()) {
            throw new ProblemException(Reason.UNAVAILABLE, host + " gave the GitHub App no token", "");
        }
        return withToken(root, Json.text(reply, "token"));
    }

    private static String root(String api) {
        String url = api.isEmpty() ? PUBLIC_API : api;
        return ("." + RepoUrls.host(url)).contains(".api.") ? url : JsonHttp.ending(url, "/api/v3");
    }

    public List<PullRequest> pullRequests(String owner, String repository) {
        return http.list(
                HostedRepository.apiPath(owner, repository) + "/pulls?state=open&per_page=100",
                "number",
                PullRequest::of);
    }

    public List<HostedRepository> repositories(String organization) {
        return http.list(
                "/orgs/" + JsonHttp.encode(organization) + "/repos?per_page=100",
                "id",
                item -> HostedRepository.of(item, Binder.readList(item.path("topics"), String.class)));
    }

    @Override
    public List<Branch> branches(HostedRepository repository) {
        return http.list(repository.apiPath() + "/branches?per_page=100", "name", GitHub::branch);
    }

    @Override
    public Optional<Branch> defaultBranch(HostedRepository repository) {
        return http.find(repository.apiPath() + "/branches/" + JsonHttp.encode(repository.defaultBranch()))
                .map(GitHub::branch);
    }

    @Override
    public boolean hasPath(HostedRepository repository, String branch, String path) {
        return http.find(repository.contentsPath(branch, path)).isPresent();
    }

    private static Branch branch(JsonNode item) {
        return new Branch(Json.text(item, "name"), Json.text(item, "commit", "sha"));
    }
}
