package dev.plumb.server.auth;

import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.rbac.Caller;
import dev.plumb.server.rbac.Refusal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs people in and out, and tells who a token belongs to. */
public final class Sessions {
    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
    private static final long RENEWAL_SECONDS = 300;
    private static final int MOST_SIGN_INS_AT_ONCE = 32;

    private final Home home;
    private final OutsideTokens outside;
    private final Clock clock;
    private final SessionLedger ledger;
    private final Semaphore signingIn = new Semaphore(MOST_SIGN_INS_AT_ONCE);
    // One check at a time: guesses sent together are still counted one by one, and bcrypt takes one core at most.
    private final Object checking = new Object();

    public Sessions(Home home, OutsideTokens outside, Clock clock) {
        this.home = home;
        this.outside = outside;
        this.clock = clock;
        this.ledger = new SessionLedger(home);
    }

    /** The token of a new session. Every kind of failure gets the same refusal. */
    public String signIn(String username, String password) {
        if (!checkPassword(username, password)) {
            throw Refusal.unauthenticated(
                    "Invalid username or password", "Five failures lock an account for five minutes.");
        }
        LOG.info("{} signed in", username);
        return newSession(username);
    }

    /** Whether an account may sign in with this password now. A wrong one counts towards its lock-out. */
    public boolean checkPassword(String username, String password) {
        if (!signingIn.tryAcquire()) {
            throw new ProblemException(
                    Reason.UNAVAILABLE, "too many people are signing in at once", "Try again shortly.");
        }
        try {
            synchronized (checking) {
                return checkAndCount(username, password);
            }
        } finally {
            signingIn.release();
        }
    }

    /** Ends a browser's or a command line's session everywhere. Other tokens are ended by deleting them. */
    public void signOut(String token) {
        Caller caller;
        try {
            caller = verify(token);
        } catch (Refusal over) {
            // Any other failure is passed on, since the token would outlive it.
            return;
        }
        if (caller.kind() == Caller.Kind.LOGIN || caller.kind() == Caller.Kind.SINGLE_SIGN_ON) {
            ledger.revoke(Jwt.parse(token), clock.instant());
            LOG.info("{} signed out", caller);
        }
    }

    /** Who sent a request. Gives a browser a new cookie when its session is about to end. */
    public Caller identify(Exchange exchange) {
        Caller caller = identify(SessionCookie.tokenOf(exchange));
        boolean ending = caller.claims().has("exp")
                && Json.number(caller.claims(), "exp") - clock.instant().getEpochSecond() < RENEWAL_SECONDS;
        if (caller.kind() == Caller.Kind.LOGIN && ending && caller.token().equals(SessionCookie.read(exchange))) {
            SessionCookie.set(exchange, newSession(caller.subject()));
        }
        return caller;
    }

    /** Throws a {@link Refusal} for a missing or bad token, unless anonymous access is on. */
    public Caller identify(String token) {
        try {
            return verify(token);
        } catch (Refusal refusal) {
            if (home.installation().settings().text("users.anonymous.enabled").equals("true")) {
                return Caller.ANONYMOUS;
            }
            throw refusal;
        }
    }

    /** For what is public, but says more to those who are signed in. */
    public Caller identifyOrAnonymous(String token) {
        try {
            return verify(token);
        } catch (ProblemException e) {
            return Caller.ANONYMOUS;
        }
    }

    /** Throws once a caller's token has expired, been revoked or lost its account. */
    public void requireStillValid(Caller caller) {
        var unused = caller.isSignedIn() ? verify(caller.token()) : identify("");
    }

    private Caller verify(String token) {
        if (token.isEmpty()) {
            throw Refusal.unauthenticated("no session information", "Sign in, or send a token.");
        }
        Jwt jwt = Jwt.parse(token);
        jwt.requireCurrent(clock.instant());
        Caller caller = jwt.text("iss").equals(LocalTokens.ISSUER)
                ? LocalTokens.verify(home.installation(), jwt, token)
                : outside.verify(jwt, token);
        if (ledger.isRevoked(jwt)) {
            throw Jwt.invalid("the token is revoked");
        }
        return caller;
    }

    private boolean checkAndCount(String username, String password) {
        Instant now = clock.instant();
        Optional<Account> account = Account.find(home.installation(), username)
                .filter(found -> found.can(Account.LOGIN) && !ledger.isLocked(username, now));
        if (Passwords.matches(password, account.map(Account::passwordHash).orElse(""))) {
            ledger.recordSuccess(username, now);
            return true;
        }
        if (account.isPresent()) {
            LOG.warn("A wrong password was given for {}", username);
            ledger.recordFailure(username, now);
        }
        return false;
    }

    private String newSession(String account) {
        Installation installation = home.installation();
        Duration life = installation.settings().duration("users.session.duration", Duration.ofHours(24));
        return LocalTokens.issue(
                installation, account + ":" + Account.LOGIN, LocalTokens.entry("", life.toSeconds(), clock.instant()));
    }
}
