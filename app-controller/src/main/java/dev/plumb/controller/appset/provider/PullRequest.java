package dev.plumb.controller.appset.provider;

import dev.plumb.api.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A pull request, or GitLab's merge request. */
public record PullRequest(
        long number,
        String title,
        String author,
        String branch,
        String targetBranch,
        String headSha,
        List<String> labels) {
    /** Reads the form that GitHub and Gitea share. */
    static PullRequest of(JsonNode item) {
        return new PullRequest(
                Json.number(item, "number"),
                Json.text(item, "title"),
                Json.text(item, "user", "login"),
                Json.text(item, "head", "ref"),
                Json.text(item, "base", "ref"),
                Json.text(item, "head", "sha"),
                item.path("labels")
                        .valueStream()
                        .map(label -> Json.text(label, "name"))
                        .toList());
    }
}
