package dev.plumb.sandbox.git;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** An unsigned push webhook in GitHub's format.  */
final class PushEvent {
    private PushEvent() {}

    static void send(URI webhook, String repoUrl, String commit, List<String> changed) {
        ObjectNode event =
                Json.object().put("ref", "refs/heads/" + GitRepo.MAIN).put("after", commit);
        changed.forEach(event.putArray("commits").addObject().putArray("modified")::add);
        event.putObject("repository")
                .put("html_url", repoUrl.replaceFirst("\\.git$", ""))
                .put("clone_url", repoUrl)
                .put("default_branch", GitRepo.MAIN);
        try {
            var connection = (HttpURLConnection) webhook.toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setRequestProperty("X-GitHub-Event", "push");
            connection.setReadTimeout(60_000);
            connection.setDoOutput(true);
            try (OutputStream body = connection.getOutputStream()) {
                body.write(Json.bytes(event));
            }
            connection.getInputStream().close();
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.UNAVAILABLE, "the webhook at " + webhook + " failed: " + e.getMessage(), "", e);
        }
    }
}
