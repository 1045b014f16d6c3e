package dev.plumb.controller.plan;

import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads {@value #SETTING}: the Applications that must be synced and healthy before this one syncs by itself. */
public final class DependsOn {
    public static final String SETTING = "plumb.dev/depends-on";

    private DependsOn() {}

    /** A bare name lives in the dependant's own namespace; any other is written namespace/name. */
    public static List<ObjectName> of(ObjectMeta dependant) {
        String text = dependant.annotation(SETTING);
        return text.isEmpty()
                ? List.of()
                : Arrays.stream(text.split("[,\\s]+"))
                        .filter(name -> !name.isEmpty())
                        .map(name -> name.contains("/")
                                ? new ObjectName(
                                        name.substring(0, name.indexOf('/')), name.substring(name.indexOf('/') + 1))
                                : new ObjectName(dependant.namespace(), name))
                        .distinct()
                        .toList();
    }

    /** The shortest chain of dependencies that leads back to an Application, without that one itself at the start. */
    public static Optional<List<ObjectName>> cycle(
            ObjectName start, Function<ObjectName, List<ObjectName>> dependenciesOf) {
        Map<ObjectName, ObjectName> reachedFrom = new HashMap<>();
        Deque<ObjectName> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty() && !reachedFrom.containsKey(start)) {
            ObjectName next = open.remove();
            dependenciesOf.apply(next).stream()
                    .filter(dependency -> reachedFrom.putIfAbsent(dependency, next) == null)
                    .forEach(open::add);
        }
        if (!reachedFrom.containsKey(start)) {
            return Optional.empty();
        }
        Deque<ObjectName> chain = new ArrayDeque<>(List.of(start));
        for (ObjectName step = reachedFrom.get(start);
                step != null && !step.equals(start);
                step = reachedFrom.get(step)) {
            chain.addFirst(step);
        }
        return Optional.of(List.copyOf(chain));
    }
}
