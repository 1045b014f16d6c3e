package dev.plumb.controller.plan;

import dev.plumb.api.model.ResourceKey;
import dev.plumb.controller.compare.Compared;
import dev.plumb.controller.desired.Stage;
import dev.plumb.controller.desired.Target;

/** One thing that a sync does to one object. */
public sealed interface Task {
    ResourceKey key();

    String version();

    Stage stage();

    int wave();

    record Apply(Compared item, Target target, Stage stage, int wave) implements Task {
        @Override
        public ResourceKey key() {
            return item.key();
        }

        @Override
        public String version() {
            return item.version();
        }
    }

    record Prune(Compared item, int wave) implements Task {
        @Override
        public ResourceKey key() {
            return item.key();
        }

        @Override
        public String version() {
            return item.version();
        }

        @Override
        public Stage stage() {
            return Stage.SYNC;
        }
    }

    record Hook(Target target, Stage stage) implements Task {
        @Override
        public ResourceKey key() {
            return target.key();
        }

        @Override
        public String version() {
            return target.version();
        }

        @Override
        public int wave() {
            return target.directives().wave();
        }
    }
}
