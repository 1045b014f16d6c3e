package dev.plumb.server.http;

import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.Reason;

/** A limit on request bodies, and the key of {@code argocd-cm} that sets it. */
public record BodyLimit(long megabytes, String key) {
    private static final long MOST = 2000;

    public static BodyLimit of(Installation installation, String key, long fallback) {
        long megabytes = installation.settings().number(key, fallback);
        if (megabytes < 1 || megabytes > MOST) {
            throw installation.settings().invalid(key, "is not between 1 and " + MOST);
        }
        return new BodyLimit(megabytes, key);
    }

    public long bytes() {
        return megabytes << 20;
    }

    public Problem exceeded() {
        return new Problem(
                Reason.LIMIT_EXCEEDED,
                "the request's body is larger than " + megabytes + " MB",
                "Send less, or raise " + key + " in argocd-cm.");
    }
}
