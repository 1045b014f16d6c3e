package dev.plumb.sandbox.gitea;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import java.util.Base64;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One repository on a {@link Gitea}. Changes go through its API, so they fire its webhooks. */
public final class GiteaRepo {
    private final Gitea gitea;
    private final JsonNode description;

    GiteaRepo(Gitea gitea, JsonNode description) {
        this.gitea = gitea;
        this.description = description;
    }

    public String url() {
        return Json.text(description, "clone_url");
    }

    public String sshUrl() {
        return Json.text(description, "ssh_url");
    }

    /** Its path for {@link Gitea#call}. */
    public String apiPath() {
        return "/repos/" + Json.text(description, "full_name");
    }

    /** Adds or replaces files on main, and returns the commit. */
    @CanIgnoreReturnValue
    public String commit(Map<String, String> files) {
        return change(Json.object().put("branch", "main"), files);
    }

    /** The same on a new branch from main. */
    @CanIgnoreReturnValue
    public String commitOnNewBranch(String branch, Map<String, String> files) {
        return change(Json.object().put("branch", "main").put("new_branch", branch), files);
    }

    /** Proposes a branch for main, and returns the pull request's number. */
    @CanIgnoreReturnValue
    public long openPullRequest(String branch, String title) {
        ObjectNode request =
                Json.object().put("head", branch).put("base", "main").put("title", title);
        return Json.number(gitea.post(apiPath() + "/pulls", request), "number");
    }

    public void closePullRequest(long number) {
        gitea.call("PATCH", apiPath() + "/pulls/" + number, Json.object().put("state", "closed"));
    }

    /** Sends pushes and pull requests to a loopback URL, signed unless the secret is "". */
    public void addWebhook(String url, String secret) {
        ObjectNode hook = Json.object().put("type", "gitea").put("active", true);
        hook.putArray("events").add("push").add("pull_request");
        hook.putObject("config").put("url", url).put("content_type", "json").put("secret", secret);
        gitea.post(apiPath() + "/hooks", hook);
    }

    private String change(ObjectNode request, Map<String, String> files) {
        ArrayNode changes = request.putArray("files");
        files.forEach((path, text) -> changes.addObject()
                .put("operation", "upload")
                .put("path", path)
                .put("content", Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        return Json.text(gitea.post(apiPath() + "/contents", request), "commit", "sha");
    }
}
