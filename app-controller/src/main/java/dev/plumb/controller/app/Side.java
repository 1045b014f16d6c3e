package dev.plumb.controller.app;

import dev.plumb.api.source.Rendered;
import dev.plumb.controller.compare.AppContext;
import dev.plumb.controller.compare.Comparer;
import dev.plumb.controller.compare.Comparison;
import dev.plumb.controller.desired.Desired;
import dev.plumb.controller.plan.Release;

/** One release of an Application, ready to be set against the cluster. */
record Side(Release release, Rendered rendered, Desired desired, Comparer comparer) {
    Comparison compare(AppContext context) {
        return comparer.compare(context, desired);
    }

    boolean hasContentOf(Side other) {
        return release.content().equals(other.release.content());
    }
}
