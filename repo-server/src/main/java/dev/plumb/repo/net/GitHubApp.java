package dev.plumb.repo.net;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.GitHubAppClaim;
import dev.plumb.api.repository.Repository;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.function.Function;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.databind.JsonNode;

/** Trades a GitHub App's key for an installation token, and keeps the token until shortly before it expires. */
final class GitHubApp {
    private static final Duration MARGIN = Duration.ofMinutes(10);
    private static final long LONGEST_REPLY = 1 << 20;

    private final Access access;
    private final Function<Request, Response> http;

    @GuardedBy("this")
    private String token = "";

    @GuardedBy("this")
    private Instant expiry = Instant.EPOCH;

    GitHubApp(Access access, Function<Request, Response> http) {
        this.access = access;
        this.http = http;
    }

    synchronized String token() {
        if (Instant.now().plus(MARGIN).isAfter(expiry)) {
            String proof = "Bearer " + signedClaim();
            JsonNode reply = ask(request(proof, "app/installations/" + installation(proof) + "/access_tokens")
                    .post(RequestBody.create(new byte[0], (MediaType) null)));
            token = Json.text(reply, "token");
            try {
                expiry = OffsetDateTime.parse(Json.text(reply, "expires_at")).toInstant();
            } catch (DateTimeParseException e) {
                throw access.failure(Reason.UNAVAILABLE, "GitHub's reply holds no installation token", "");
            }
        }
        return token;
    }

    /** Called when the host refuses the token, which may have been revoked. */
    synchronized void forget() {
        expiry = Instant.EPOCH;
    }

    private String installation(String proof) {
        String given = access.repository().get("githubAppInstallationID").strip();
        if (!given.isEmpty() && !given.equals("0")) {
            return given;
        }
        String path = HttpUrl.get(access.url()).encodedPath().replaceFirst("(\\.git)?/?$", "");
        return Json.text(ask(request(proof, "repos" + path + "/installation")), "id");
    }

    private Request.Builder request(String proof, String path) {
        String base = access.repository().get("githubAppEnterpriseBaseUrl").strip();
        HttpUrl api = HttpUrl.parse(base.isEmpty() ? "https://api.github.com" : base);
        if (api == null) {
            throw access.invalid("githubAppEnterpriseBaseUrl", "is not an HTTP or HTTPS URL");
        }
        return new Request.Builder()
                .url(api.newBuilder().addEncodedPathSegments(path).build())
                .header("Authorization", proof)
                .header("Accept", "application/vnd.github+json");
    }

    private JsonNode ask(Request.Builder request) {
        try (Response response = http.apply(request.build())) {
            if (!response.isSuccessful()) {
                throw access.failure(
                        response.code() >= 500 ? Reason.UNAVAILABLE : Reason.UNAUTHENTICATED,
                        "GitHub answered " + response.code() + " to the App's request for a token",
                        "Check githubAppID, githubAppInstallationID and githubAppPrivateKey.");
            }
            return Json.parse(response.peekBody(LONGEST_REPLY).bytes());
        } catch (IOException e) {
            throw NetworkFaults.explain(access, e);
        }
    }

    private String signedClaim() {
        Repository repository = access.repository();
        try {
            return GitHubAppClaim.sign(
                    repository.get("githubAppID").strip(), repository.get("githubAppPrivateKey"), Instant.now());
        } catch (ProblemException e) {
            throw access.invalid("githubAppPrivateKey", "holds no unencrypted RSA key");
        }
    }
}
