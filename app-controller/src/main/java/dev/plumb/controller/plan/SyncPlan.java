package dev.plumb.controller.plan;

import java.util.List;
import java.util.stream.Stream;

/**
 * Every step of one sync, worked out before its first write.
 *
 * @param waves in order; within one, the tasks stand in kind order
 * @param onFailure the hooks that start together once a wave has failed
 */
public record SyncPlan(List<List<Task>> waves, List<Task.Hook> onFailure) {
    public Stream<Task> tasks() {
        return Stream.concat(waves.stream().flatMap(List::stream), onFailure.stream());
    }

    public List<Task.Hook> hooks() {
        return tasks().filter(Task.Hook.class::isInstance)
                .map(Task.Hook.class::cast)
                .toList();
    }
}
