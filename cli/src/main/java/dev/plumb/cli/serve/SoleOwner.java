package dev.plumb.cli.serve;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.controller.share.Membership;
import dev.plumb.controller.share.Share;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a part on exactly one replica: whichever holds its name just now. */
final class SoleOwner implements Consumer<Share>, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SoleOwner.class);

    private final String name;
    private final Supplier<AutoCloseable> start;

    @GuardedBy("this")
    private @Nullable AutoCloseable running;

    private SoleOwner(String name, Supplier<AutoCloseable> start) {
        this.name = name;
        this.start = start;
    }

    static AutoCloseable run(Membership membership, String name, Supplier<AutoCloseable> start) {
        SoleOwner owner = new SoleOwner(name, start);
        Subscription shares = membership.subscribe(owner);
        return () -> {
            shares.close();
            owner.close();
        };
    }

    @Override
    public synchronized void accept(Share share) {
        boolean ours = share.holds("loop/" + name);
        if (!ours && running != null) {
            close();
            LOG.info("This replica has left the {} loop", name);
        } else if (ours && running == null) {
            LOG.info("This replica runs the {} loop", name);
            running = start.get();
        }
    }

    @Override
    public synchronized void close() {
        try (AutoCloseable stopping = running) {
            running = null;
        } catch (Exception e) {
            LOG.warn("The {} loop did not stop cleanly", name, e);
        }
    }
}
