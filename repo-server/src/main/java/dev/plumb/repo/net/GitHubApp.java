package dev.plumb.repo.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.function.Function;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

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
        PrivateKey key = Pem.privateKey(access.repository().get("githubAppPrivateKey"))
                .orElseThrow(() -> access.invalid("githubAppPrivateKey", "holds no unencrypted PEM private key"));
        // GitHub allows ten minutes; the start is set back in case the clocks differ.
        long now = Instant.now().getEpochSecond();
        ObjectNode claims = Json.object()
                .put("iat", now - 60)
                .put("exp", now + 300)
                .put("iss", access.repository().get("githubAppID").strip());
        String content = encode(Json.bytes(Json.object().put("alg", "RS256").put("typ", "JWT"))) + "."
                + encode(Json.bytes(claims));
        try {
            Signature signer = Signature.getInstance("SHA256withRSA");
            signer.initSign(key);
            signer.update(content.getBytes(UTF_8));
            return content + "." + encode(signer.sign());
        } catch (GeneralSecurityException e) {
            throw access.invalid("githubAppPrivateKey", "is not an RSA key");
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
