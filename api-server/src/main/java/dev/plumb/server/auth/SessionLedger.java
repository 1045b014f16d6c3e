package dev.plumb.server.auth;

import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.text.Digests;
import dev.plumb.server.store.HomeWriter;
import java.time.Instant;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Revoked sessions and failed sign-ins, in one Secret, so that they hold on every replica and across restarts. */
final class SessionLedger {
    private static final String SECRET = "plumb-sessions";
    private static final String REVOKED = "revoked";
    private static final int MOST_REVOKED = 15_000;
    private static final int MOST_FAILURES = 5;
    private static final long LOCK_SECONDS = 300;

    private record Revoked(JsonNode expiryByDigest) {}

    private record Failures(long count, long last) {}

    private final Home home;
    private final HomeWriter writer;

    SessionLedger(Home home) {
        this.home = home;
        this.writer = new HomeWriter(home);
    }

    boolean isRevoked(Jwt jwt) {
        JsonNode revoked = home.installation()
                .derive(Revoked.class, source -> new Revoked(object(values(source), REVOKED)))
                .expiryByDigest();
        return !revoked.isEmpty() && revoked.has(digest(jwt));
    }

    /** Remembers a session until it would have expired. */
    void revoke(Jwt jwt, Instant now) {
        long expiry = jwt.claims().has("exp") ? Json.number(jwt.claims(), "exp") : Long.MAX_VALUE;
        writer.editSecret(SECRET, values -> {
            ObjectNode kept = Json.object().put(digest(jwt), expiry);
            object(values, REVOKED)
                    .propertyStream()
                    .filter(entry -> Json.number(entry.getValue()) > now.getEpochSecond())
                    .limit(MOST_REVOKED)
                    .forEach(entry -> kept.set(entry.getKey(), entry.getValue()));
            return Map.of(REVOKED, Json.compact(kept));
        });
    }

    boolean isLocked(String account, Instant now) {
        return recentFailures(values(home.installation()), account, now) >= MOST_FAILURES;
    }

    void recordFailure(String account, Instant now) {
        writer.editSecret(
                SECRET,
                values -> entry(account, new Failures(recentFailures(values, account, now) + 1, now.getEpochSecond())));
    }

    void recordSuccess(String account, Instant now) {
        if (recentFailures(values(home.installation()), account, now) > 0) {
            writer.editSecret(SECRET, values -> entry(account, new Failures(0, 0)));
        }
    }

    private static Map<String, String> entry(String account, Failures failures) {
        return Map.of("failures." + account, Json.compact(Binder.write(failures)));
    }

    private static long recentFailures(Map<String, String> values, String account, Instant now) {
        Failures failures = Binder.read(object(values, "failures." + account), Failures.class);
        return now.getEpochSecond() - failures.last() < LOCK_SECONDS ? failures.count() : 0;
    }

    // Of the signed part, since some algorithms allow a second valid signature for the same token.
    private static String digest(Jwt jwt) {
        return Digests.sha256(jwt.signed()).substring(0, 32);
    }

    private static Map<String, String> values(Installation installation) {
        return installation.secret(SECRET).map(Installation.Data::values).orElse(Map.of());
    }

    private static ObjectNode object(Map<String, String> values, String key) {
        return Json.parseObject(values.getOrDefault(key, "{}"));
    }
}
