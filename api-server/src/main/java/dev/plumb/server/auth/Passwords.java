package dev.plumb.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import at.favre.lib.crypto.bcrypt.BCrypt;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.Arrays;

/** Password hashes, as bcrypt. */
final class Passwords {
    private static final int COST = 10;
    private static final int MOST_BYTES = 72;
    // Well formed, so that checking against it takes as long as a real check. No password is known to match it.
    private static final String NO_HASH = "$2a$10$" + ".".repeat(53);

    private Passwords() {}

    static String hash(String password) {
        byte[] bytes = password.getBytes(UTF_8);
        if (bytes.length > MOST_BYTES) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "the password is longer than 72 bytes", "Choose a shorter one.");
        }
        return new String(BCrypt.withDefaults().hash(COST, bytes), UTF_8);
    }

    /** Takes about as long where the hash is "" as where it is not, so that time does not tell which accounts exist. */
    static boolean matches(String password, String hash) {
        byte[] bytes = password.getBytes(UTF_8);
        byte[] used = Arrays.copyOf(bytes, Math.min(bytes.length, MOST_BYTES));
        boolean verified = BCrypt.verifyer().verify(used, (hash.isEmpty() ? NO_HASH : hash).getBytes(UTF_8)).verified;
        return verified && !hash.isEmpty() && !password.isEmpty();
    }
}
