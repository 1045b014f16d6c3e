package dev.plumb.controller.app;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.source.Push;
import dev.plumb.controller.app.FollowedSource.Touch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The Applications that follow a branch or a tag which a push has moved.
 *
 * @param named those whose value files it names, then those whose folder it does
 * @param others the rest, which it may have touched all the same
 */
record PushAudience<T>(List<T> named, List<T> others) {
    static <T> PushAudience<T> of(Push push, Collection<T> apps, Function<T, List<FollowedSource>> followed) {
        Set<String> repositories =
                push.repoUrls().stream().map(RepoUrls::identity).collect(Collectors.toSet());
        Map<String, Boolean> moved = new HashMap<>();
        Function<String, Boolean> moves = revision -> RepoUrls.moves(push, revision);
        Map<Touch, List<T>> concerned = new EnumMap<>(Touch.class);
        for (T app : apps) {
            Touch closest = null;
            for (FollowedSource source : followed.apply(app)) {
                if (repositories.contains(source.repository()) && moved.computeIfAbsent(source.revision(), moves)) {
                    Touch touch = source.touchBy(push.changedPaths());
                    closest = closest == null || touch.compareTo(closest) < 0 ? touch : closest;
                }
            }
            if (closest != null) {
                concerned.computeIfAbsent(closest, unused -> new ArrayList<>()).add(app);
            }
        }
        List<T> others = requireNonNullElse(concerned.remove(Touch.NONE), List.of());
        return new PushAudience<>(
                concerned.values().stream().flatMap(List::stream).toList(), others);
    }
}
