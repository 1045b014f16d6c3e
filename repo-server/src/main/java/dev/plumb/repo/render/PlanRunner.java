package dev.plumb.repo.render;

import dev.plumb.api.Internal;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.Rendered;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Carries out plans. Each call blocks its thread. */
public final class PlanRunner {
    private static final long MILLIS_IN_A_SECOND = 1000;

    private final Scratch scratch;
    private final ReentrantLock largeTurn = new ReentrantLock(true);

    public PlanRunner(Scratch scratch) {
        this.scratch = scratch;
    }

    /** @deprecated The content alone does not tell what was skipped. */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester") // Its replacement is internal.
    public Rendered.Content run(Plan plan, RenderSettings settings) {
        return execute(plan, settings, soleTurn()).content();
    }

    /** For running a tool that gives no manifests. */
    @Internal
    public ToolRunner toolsOver(Workspace workspace, RenderSettings settings) {
        return new ToolRunner(scratch, workspace, settings, soleTurn());
    }

    private RenderTurn soleTurn() {
        return new RenderTurn(largeTurn, standIns -> {}, () -> false);
    }

    RenderResult execute(Plan plan, RenderSettings settings, RenderTurn turn) {
        Supplier<RenderResult> render = () -> runOnce(plan, settings, turn);
        RenderResult first = ToolMemory.withSecondTry(turn, render);
        if (!plan.traits().contains(Plan.Trait.MAY_BE_RANDOM)) {
            return first;
        }
        if (plan.traits().contains(Plan.Trait.READS_CLOCK)) {
            awaitNextSecond();
        }
        return new RenderResult(
                RandomFields.mark(
                        first.content(), ToolMemory.withSecondTry(turn, render).content(), plan.inputDigest()),
                first.skips(),
                first.decrypted());
    }

    private RenderResult runOnce(Plan plan, RenderSettings settings, RenderTurn turn) {
        turn.stopIfAbandoned();
        try (ToolRunner tools = new ToolRunner(scratch, plan.workspace(), settings, turn);
                ManifestCollector output = new ManifestCollector(settings, turn)) {
            plan.work().run(tools, output);
            return output.finish(plan.type());
        } catch (IOException e) {
            throw scratch.fault(e);
        }
    }

    private static void awaitNextSecond() {
        try {
            Thread.sleep(MILLIS_IN_A_SECOND - System.currentTimeMillis() % MILLIS_IN_A_SECOND);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(Reason.UNAVAILABLE, "the render was stopped", "", e);
        }
    }
}
