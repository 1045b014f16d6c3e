package dev.plumb.controller.event;

import dev.plumb.api.model.ObjectName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Holds routine news back for long enough to see whether it is part of a flood, and lets none of a flood through. The
 * first hundred events of thousands would tell nobody anything, and would be written just when the API server is busiest.
 *
 * <p>Time passes in ticks. What is held leaves at the first tick that brought few new subjects.
 */
final class Floodgate<T> {
    /** News of more subjects than this, with no calm tick between, is a flood. */
    static final int MOST_SUBJECTS = 100;
    /** A tick is calm if it brought fewer new subjects than this. */
    static final int BUSY = 6;
    /** A flood has stragglers, so it ends only after this many calm ticks in a row. */
    static final int EBB = 3;

    private final Set<ObjectName> subjects = new HashSet<>();
    private final List<T> held = new ArrayList<>();
    private int subjectsAtLastTick;
    private int calmTicks;

    void add(ObjectName subject, T news) {
        subjects.add(subject);
        if (isFlooded()) {
            held.clear();
        } else {
            held.add(news);
        }
    }

    /** What may leave now, in the order in which it came. */
    List<T> tick() {
        calmTicks = subjects.size() - subjectsAtLastTick < BUSY ? calmTicks + 1 : 0;
        subjectsAtLastTick = subjects.size();
        return calmTicks < (isFlooded() ? EBB : 1) ? List.of() : drain();
    }

    List<T> drain() {
        List<T> leaving = List.copyOf(held);
        held.clear();
        subjects.clear();
        subjectsAtLastTick = 0;
        calmTicks = 0;
        return leaving;
    }

    /** Whether ticks would change nothing. */
    boolean isIdle() {
        return subjects.isEmpty();
    }

    boolean isFlooded() {
        return subjects.size() > MOST_SUBJECTS;
    }
}
