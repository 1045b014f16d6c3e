package dev.plumb.repo.render;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.OperatingSystemMXBean;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The memory of one running tool, counted with that of all the others. Under cgroup v2 the kernel kills the whole
 * container when one process in it takes too much, so a tool is ended before that.
 */
final class ToolMemory implements AutoCloseable {
    /** What an ordinary run of Helm or Kustomize stays under. */
    static final long ORDINARY_RUN = 150_000_000;

    private static final long ENOUGH_FOR_LARGE_CHARTS = 600_000_000;
    private static final Pattern RESIDENT = Pattern.compile("RssAnon:\\s*(\\d+) kB");

    /** Listing a process's children reads all of /proc. At every check, that would cost a good part of what Helm does. */
    private static final int CHECKS_FOR_EACH_LISTING = 6;

    private static final Map<ToolMemory, Use> RUNNING = new ConcurrentHashMap<>();

    /** Held by the thread of the one render that the others give way to. */
    private static final ReentrantLock PRECEDENCE = new ReentrantLock(true);

    record Use(long bytes, boolean hasPrecedence) {}

    enum Verdict {
        CARRY_ON,
        GIVE_WAY,
        TOO_LARGE
    }

    /** The end of a tool that might fit while fewer others run. */
    private static final class GaveWay extends ProblemException {
        private static final long serialVersionUID = 1;

        GaveWay(String message) {
            super(
                    Reason.UNAVAILABLE,
                    message,
                    "It will be tried again. If this keeps happening, raise " + RenderSettings.TOOL_MEMORY
                            + " or lower reposerver.parallelism.limit in argocd-cmd-params-cm.");
        }
    }

    private final ProcessHandle tool;
    private List<ProcessHandle> children = List.of();
    private int checks;

    ToolMemory(ProcessHandle tool) {
        this.tool = tool;
    }

    /** The default for all tools together, on this machine or in this container. */
    static long defaultLimit() {
        return Machine.LIMIT;
    }

    /** Half as much as the heap, or else enough for large charts, as far as the JVM leaves that free. */
    static long defaultLimit(long memory, long heap) {
        long free = memory - heap - memory / 10;
        return Math.max(ORDINARY_RUN, Math.min(free, Math.max(heap / 2, ENOUGH_FOR_LARGE_CHARTS)));
    }

    /**
     * Runs a render, and if one of its tools has to give way, runs it again with precedence. The largest tool is usually the
     * nearest to its end, so without that, a queue of large charts would end each other for ever.
     */
    static <T> T withSecondTry(RenderTurn turn, Supplier<T> render) {
        try {
            return render.get();
        } catch (GaveWay firstTry) {
            turn.standAsideFor(PRECEDENCE);
            try {
                return render.get();
            } finally {
                PRECEDENCE.unlock();
            }
        }
    }

    /** @param all includes the tool's own use */
    static Verdict judge(Use own, List<Use> all, long limit) {
        if (all.stream().mapToLong(Use::bytes).sum() <= limit) {
            return Verdict.CARRY_ON;
        }
        long mostForOne = limit / 4 * 3;
        if (all.stream().anyMatch(use -> use.bytes() > mostForOne)) {
            return own.bytes() > mostForOne ? Verdict.TOO_LARGE : Verdict.CARRY_ON;
        }
        boolean anotherGoesFirst = all.stream().anyMatch(use -> !use.hasPrecedence() && use.bytes() > own.bytes());
        return own.hasPrecedence() || anotherGoesFirst ? Verdict.CARRY_ON : Verdict.GIVE_WAY;
    }

    /** Throws if the tools are over their limit, and this is the one to end. Call it on the render's thread. */
    void check(String subject, long limit) {
        if (++checks % CHECKS_FOR_EACH_LISTING == 0) {
            children = tool.descendants().toList();
        }
        long bytes = resident(tool)
                + children.stream().mapToLong(ToolMemory::resident).sum();
        Use own = new Use(bytes, PRECEDENCE.isHeldByCurrentThread());
        RUNNING.put(this, own);
        Verdict verdict = judge(own, List.copyOf(RUNNING.values()), limit);
        if (verdict != Verdict.CARRY_ON) {
            String message =
                    subject + " took " + bytes + " bytes of memory, and all renderers together may take " + limit;
            throw verdict == Verdict.GIVE_WAY
                    ? new GaveWay(message)
                    : RenderSettings.exceeded(message, RenderSettings.TOOL_MEMORY);
        }
    }

    @Override
    public void close() {
        RUNNING.remove(this);
    }

    /** Zero for a process that has ended, and where there is no /proc. */
    private static long resident(ProcessHandle process) {
        try {
            Matcher found =
                    RESIDENT.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status"), ISO_8859_1));
            return found.find() ? Long.parseLong(found.group(1)) * 1024 : 0;
        } catch (IOException e) {
            return 0;
        }
    }

    // Loading the management classes takes a while, which a command that runs no tool is spared.
    private static final class Machine {
        static final long LIMIT = defaultLimit(
                ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize(),
                Runtime.getRuntime().maxMemory());
    }
}
