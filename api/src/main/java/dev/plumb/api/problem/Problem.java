package dev.plumb.api.problem;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletionException;

/**
 * Something that went wrong, as a person should read it.
 *
 * @param message the subject and the cause: "Job shop/migrate: spec.template cannot change after creation"
 * @param remedy what to do about it, as a sentence; empty where the message says it all
 */
public record Problem(Reason reason, String message, String remedy) {
    /** The problem behind any failure, looking through the wrappers that futures add. */
    public static Problem of(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProblemException known) {
                return known.problem();
            }
        }
        Throwable cause =
                failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
        return new Problem(Reason.INTERNAL, "unexpected error: " + cause, "This is a bug in Plumb; please report it.");
    }

    /** The same problem, led by what it happened to. */
    public Problem about(String subject) {
        return new Problem(reason, subject + ": " + message, remedy);
    }

    /** Message and remedy as one text. */
    public String text() {
        return remedy.isEmpty() ? message : message + (message.endsWith(".") ? " " : ". ") + remedy;
    }
}
