package dev.plumb.server.auth;

import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.server.http.Threads;
import dev.plumb.server.store.HomeWriter;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives {@code argocd-secret} a signing key and the admin a password, whenever either is missing. It works on a thread
 * of its own, so that starting never waits for bcrypt. Of several replicas, the one whose write is accepted wins.
 */
public final class FirstStart implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FirstStart.class);
    private static final String INITIAL_SECRET = "argocd-initial-admin-secret";
    private static final String HASH = Account.key(Account.ADMIN, "password");
    private static final long RETRY_SECONDS = 5;

    private final Home home;
    private final HomeWriter writer;
    private final ScheduledExecutorService thread = Threads.timer("first-start");
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Subscription changes;
    // Only the one thread uses these. They outlive a failed attempt, whose write may have been stored all the same.
    private String password = "";
    private Map<String, String> passwordKeys = Map.of();

    public FirstStart(Home home) {
        this.home = home;
        this.writer = new HomeWriter(home);
        this.changes = home.onChange(this::check);
        check(home.installation());
    }

    @Override
    public void close() {
        changes.close();
        thread.shutdownNow();
    }

    private void check(Installation installation) {
        Map<String, String> values = installation
                .secret(HomeWriter.SERVER_SECRET)
                .map(Installation.Data::values)
                .orElse(Map.of());
        if (lacksKey(values) || lacksPassword(values)) {
            schedule(0);
        }
    }

    private void schedule(long seconds) {
        if (!thread.isShutdown() && scheduled.compareAndSet(false, true)) {
            var unused = thread.schedule(this::attempt, seconds, TimeUnit.SECONDS);
        }
    }

    private void attempt() {
        scheduled.set(false);
        try {
            Map<String, String> stored = writer.editSecret(HomeWriter.SERVER_SECRET, this::missing);
            if (!password.isEmpty() && Objects.equals(stored.get(HASH), passwordKeys.get(HASH))) {
                writer.editSecret(INITIAL_SECRET, values -> Map.of("password", password));
                LOG.info("The password of admin is in Secret {}", INITIAL_SECRET);
            }
            password = "";
        } catch (ProblemException e) {
            if (!thread.isShutdown()) {
                LOG.warn("Could not set up sign-in, and will try again: {}", e.getMessage());
                schedule(RETRY_SECONDS);
            }
        }
    }

    private Map<String, String> missing(Map<String, String> values) {
        Map<String, String> added = new HashMap<>();
        if (lacksKey(values)) {
            added.put(LocalTokens.SIGNING_KEY, Jwt.random());
        }
        if (lacksPassword(values)) {
            if (password.isEmpty()) {
                // Letters and digits, so that no command line takes it for an option.
                password = (Jwt.random() + Jwt.random()).replaceAll("[-_]", "").substring(0, 16);
                passwordKeys = Account.withPassword(Account.ADMIN, password, Instant.now());
            }
            added.putAll(passwordKeys);
        }
        return added;
    }

    private static boolean lacksKey(Map<String, String> values) {
        return values.getOrDefault(LocalTokens.SIGNING_KEY, "").isEmpty();
    }

    private boolean lacksPassword(Map<String, String> values) {
        return values.getOrDefault(HASH, "").isBlank()
                && Account.find(home.installation(), Account.ADMIN)
                        .filter(Account::enabled)
                        .isPresent();
    }
}
