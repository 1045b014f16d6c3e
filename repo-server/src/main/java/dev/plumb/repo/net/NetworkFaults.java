package dev.plumb.repo.net;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.config.Durations;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Words the ways in which talking to a repository's host goes wrong. */
public final class NetworkFaults {
    private static final String CHECK_HOST = "Check the URL and that the host is up.";

    private NetworkFaults() {}

    public static ProblemException explain(Access access, Throwable failure) {
        String innermost = failure.getClass().getSimpleName();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProblemException known) {
                return known;
            } else if (cause instanceof InterruptedIOException || cause instanceof TimeoutException) {
                return timedOut(access);
            } else if (cause instanceof UnknownHostException) {
                return access.failure(Reason.UNAVAILABLE, "cannot find the host " + cause.getMessage(), CHECK_HOST);
            } else if (cause instanceof ConnectException) {
                return access.failure(Reason.UNAVAILABLE, "cannot connect: " + cause.getMessage(), CHECK_HOST);
            } else if (cause instanceof SSLPeerUnverifiedException) {
                return untrusted(access, "the host's TLS certificate is for another name");
            } else if (cause instanceof CertificateException) {
                return untrusted(access, "the host's TLS certificate is not trusted (" + cause.getMessage() + ")");
            }
            innermost = requireNonNullElse(cause.getMessage(), innermost);
        }
        return access.failure(Reason.UNAVAILABLE, innermost, "");
    }

    /** The error for an HTTP status of 400 or more. */
    public static ProblemException refusal(Access access, int status) {
        String answer = "the host answered " + status;
        if (status == 401 || status == 403) {
            Reason reason = status == 401 ? Reason.UNAUTHENTICATED : Reason.FORBIDDEN;
            return access.repository().hasCredentials()
                    ? access.failure(
                            reason,
                            "authentication failed: " + answer,
                            "Check the credentials in its repository or repo-creds Secret.")
                    : access.failure(
                            reason,
                            "authentication required: " + answer,
                            "Add credentials that this project may use, with plumb repo add.");
        }
        return status == 404
                ? access.failure(
                        Reason.NOT_FOUND,
                        "not found: " + answer,
                        "Check the URL. A private repository also needs credentials.")
                : access.failure(Reason.UNAVAILABLE, answer, "");
    }

    private static ProblemException timedOut(Access access) {
        return access.failure(
                Reason.UNAVAILABLE,
                "timed out: the host was silent for %s (%s) or the transfer took over %s (%s)"
                        .formatted(
                                Durations.format(access.idleLimit()),
                                Access.IDLE_SETTING,
                                Durations.format(access.totalLimit()),
                                Access.TOTAL_SETTING),
                "Check the host, or raise the limit in argocd-cmd-params-cm.");
    }

    private static ProblemException untrusted(Access access, String cause) {
        return access.failure(
                Reason.UNAUTHENTICATED,
                cause,
                "Put the certificate of its authority in ConfigMap " + Access.TLS_CONFIG_MAP
                        + ", under the host's name.");
    }
}
