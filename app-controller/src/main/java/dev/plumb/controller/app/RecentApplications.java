package dev.plumb.controller.app;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.config.Home;
import dev.plumb.api.model.Application;
import dev.plumb.controller.inspect.KnownNeighbours;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The Applications as the API server lists them. Callers within a second share one list, since it may be large. */
final class RecentApplications implements Supplier<List<Application>> {
    private static final Duration LASTS = Duration.ofSeconds(1);

    private final Home home;

    @GuardedBy("this")
    private WeakReference<List<Application>> last = new WeakReference<>(null);

    @GuardedBy("this")
    private long listedAt;

    RecentApplications(Home home) {
        this.home = home;
    }

    @Override
    public synchronized List<Application> get() {
        List<Application> applications = last.get();
        if (applications == null || System.nanoTime() - listedAt > LASTS.toNanos()) {
            applications = KnownNeighbours.list(home.kube(), home.installation());
            last = new WeakReference<>(applications);
            listedAt = System.nanoTime();
        }
        return applications;
    }
}
