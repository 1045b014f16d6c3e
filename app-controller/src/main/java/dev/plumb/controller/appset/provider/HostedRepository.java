package dev.plumb.controller.appset.provider;

import dev.plumb.api.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A repository as its host lists it. An empty one has no default branch on some hosts. */
public record HostedRepository(
        long id,
        String organization,
        String name,
        String sshUrl,
        String httpsUrl,
        String defaultBranch,
        List<String> labels) {
    /** Reads the form that GitHub and Gitea share. */
    static HostedRepository of(JsonNode item, List<String> labels) {
        return new HostedRepository(
                Json.number(item, "id"),
                Json.text(item, "owner", "login"),
                Json.text(item, "name"),
                Json.text(item, "ssh_url"),
                Json.text(item, "clone_url"),
                Json.text(item, "default_branch"),
                labels);
    }

    /** Its path in the API of GitHub and Gitea. */
    String apiPath() {
        return apiPath(organization, name);
    }

    static String apiPath(String owner, String name) {
        return "/repos/" + JsonHttp.encode(owner) + "/" + JsonHttp.encode(name);
    }

    /** The path in that API of a file or directory on a branch. */
    String contentsPath(String branch, String path) {
        return apiPath() + "/contents/" + JsonHttp.encodePath(path) + "?ref=" + JsonHttp.encode(branch);
    }
}
