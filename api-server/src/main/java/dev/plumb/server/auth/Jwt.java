package dev.plumb.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.server.rbac.Refusal;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A JSON Web Token whose signature has not been checked yet. HS256 is done here because {@code server.secretkey} may be
 * shorter than JOSE libraries allow.
 */
public record Jwt(ObjectNode header, ObjectNode claims, String signed, String signature) {
    private static final long CLOCK_SKEW_SECONDS = 30;

    public static Jwt parse(String token) {
        String[] parts = token.split("\\.", -1);
        try {
            if (parts.length == 3) {
                return new Jwt(decode(parts[0]), decode(parts[1]), parts[0] + "." + parts[1], parts[2]);
            }
        } catch (IllegalArgumentException | ProblemException e) {
            throw invalid("the token is malformed");
        }
        throw invalid("the token is malformed");
    }

    public static String sign(ObjectNode claims, String key) {
        String signed =
                encode("{\"alg\":\"HS256\",\"typ\":\"JWT\"}".getBytes(UTF_8)) + "." + encode(Json.bytes(claims));
        return signed + "." + mac(signed, key);
    }

    /** 256 random bits, safe in a URL. */
    public static String random() {
        byte[] bytes = new byte[32];
        new SecureRandom().nextBytes(bytes);
        return encode(bytes);
    }

    public static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    public static Refusal invalid(String cause) {
        return Refusal.unauthenticated("invalid session: " + cause, "Sign in again.");
    }

    public void requireSignedWith(String key) {
        if (!Json.text(header, "alg").equals("HS256")
                || key.isEmpty()
                || !MessageDigest.isEqual(mac(signed, key).getBytes(UTF_8), signature.getBytes(UTF_8))) {
            throw invalid("the token's signature is invalid");
        }
    }

    public void requireCurrent(Instant now) {
        if (claims.has("exp") && Json.number(claims, "exp") <= now.getEpochSecond()) {
            throw invalid("the token is expired");
        }
        if (Json.number(claims, "nbf") > now.getEpochSecond() + CLOCK_SKEW_SECONDS) {
            throw invalid("the token is not valid yet");
        }
    }

    public String text(String claim) {
        return Json.text(claims, claim);
    }

    public List<String> audiences() {
        JsonNode audience = claims.path("aud");
        return (audience.isArray() ? audience.valueStream() : Stream.of(audience))
                .map(Json::text)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    @Override
    public String toString() {
        return "a token of " + text("iss");
    }

    private static ObjectNode decode(String part) {
        return Json.parseObject(Base64.getUrlDecoder().decode(part));
    }

    private static String mac(String signed, String key) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            return encode(mac.doFinal(signed.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has HmacSHA256", e);
        }
    }
}
