package dev.plumb.controller.share;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The part of the work that is one replica's. Each key goes to the member that scores highest for it, so a member that
 * comes or goes moves only its own keys.
 *
 * @param views by member, the members that it last said it divides the work among
 */
public record Share(String self, Map<String, List<String>> views) {
    public static final Share NOTHING = new Share("", Map.of());

    /** A key is ours once we claim it and nobody else still does. */
    public boolean holds(String key) {
        boolean ours = false;
        for (var view : views.entrySet()) {
            if (view.getKey().equals(winner(view.getValue(), key))) {
                if (!view.getKey().equals(self)) {
                    return false;
                }
                ours = true;
            }
        }
        return ours;
    }

    /** What is left after giving up the keys that these members would take. */
    Share yieldingTo(List<String> members) {
        Map<String, List<String>> narrowed = new HashMap<>(views);
        narrowed.computeIfPresent(self, (same, old) -> Stream.concat(old.stream(), members.stream())
                .distinct()
                .sorted()
                .toList());
        return new Share(self, Map.copyOf(narrowed));
    }

    static String winner(List<String> members, String key) {
        String best = "";
        long highest = Long.MIN_VALUE;
        for (String member : members) {
            long score = mix(mix(member.hashCode()) ^ key.hashCode());
            if (score > highest) {
                best = member;
                highest = score;
            }
        }
        return best;
    }

    // Replicas of different versions must agree, so this function is part of the stored format.
    private static long mix(long seed) {
        long bits = (seed ^ (seed >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
