package dev.plumb.controller.app;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.inspect.Family;
import dev.plumb.controller.live.Sweep;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.Predicate;

/** Counts orphaned objects. The Applications of one namespace share a look at it. */
final class Orphans {
    private static final Duration KEPT_FOR = Duration.ofSeconds(20);

    private record Look(Family family, Instant at) {}

    private final Cache<String, Look> looks =
            Caffeine.newBuilder().expireAfterWrite(KEPT_FOR).build();

    int count(AppContext context, Set<ResourceKey> managed, Predicate<ObjectName> exists, Instant notBefore) {
        String namespace = context.app().spec().destination().namespace();
        if (namespace.isEmpty() || !context.cluster().manages(namespace)) {
            return 0;
        }
        Look look = looks.getIfPresent(namespace);
        if (look == null || look.at().isBefore(notBefore)) {
            look = new Look(
                    new Family(Sweep.namespace(context.link(), namespace, type -> !context.excludes(type.groupKind()))),
                    context.now());
            looks.put(namespace, look);
        }
        return look.family().orphans(context, managed, exists).size();
    }
}
