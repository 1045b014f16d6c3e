package dev.plumb.api.problem;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Problem} to whoever reports it. */
public class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;

    public ProblemException(Problem problem, @Nullable Throwable cause) {
        super(problem.text(), cause);
        this.problem = problem;
    }

    public ProblemException(Problem problem) {
        this(problem, null);
    }

    public ProblemException(Reason reason, String message, String remedy) {
        this(new Problem(reason, message, remedy), null);
    }

    public ProblemException(Reason reason, String message, String remedy, Throwable cause) {
        this(new Problem(reason, message, remedy), cause);
    }

    /** Waits for a future, and throws its failure as the problem that it is. */
    public static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ProblemException known ? known : new ProblemException(Problem.of(e), e);
        }
    }

    @Override
    public String getMessage() {
        return problem.text();
    }

    public Problem problem() {
        return problem;
    }

    public Reason reason() {
        return problem.reason();
    }
}
