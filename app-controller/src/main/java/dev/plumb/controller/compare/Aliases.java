package dev.plumb.controller.compare;

import dev.plumb.controller.live.LiveObject;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A cluster may serve one object under two kinds, as OpenShift serves a Namespace as a Project too. A tracking label is
 * on both, and pruning the alias would delete the object past every guard on its real kind.
 */
final class Aliases {
    private Aliases() {}

    /** Each tracked object once, in the core group if it is there, and none that is desired under another name. */
    static List<LiveObject> without(List<LiveObject> tracked, List<LiveObject> desired) {
        if (tracked.isEmpty()) {
            return tracked;
        }
        Set<String> seen = new HashSet<>();
        desired.forEach(live -> seen.add(live.uid()));
        return tracked.stream()
                .sorted(Comparator.comparing(LiveObject::key))
                .filter(live -> live.uid().isEmpty() || seen.add(live.uid()))
                .toList();
    }
}
