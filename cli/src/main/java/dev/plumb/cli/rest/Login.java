package dev.plumb.cli.rest;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/**
 * Which server to use, how far to trust it, and as whom.
 *
 * @param server its URL, without a final slash
 * @param certificates PEM text of the only authorities to trust; "" for the system's
 * @param refreshToken renews a single sign-on token; "" for any other
 */
public record Login(String server, boolean insecure, String certificates, String token, String refreshToken) {
    public static Optional<Login> saved(Terminal terminal) {
        Path file = file(terminal);
        try {
            return Optional.of(Binder.read(Json.parse(Files.readAllBytes(file)), Login.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException | ProblemException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "the saved login " + file + " cannot be read",
                    "Remove it, and log in again.",
                    e);
        }
    }

    /** Written whole, and readable by its owner alone. */
    public void save(Terminal terminal) {
        try {
            Path draft = Files.createTempFile(Files.createDirectories(terminal.configFolder()), "login", ".tmp");
            Files.write(draft, Json.bytes(Binder.write(this)));
            Files.move(draft, file(terminal), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw cannotWrite(terminal, e);
        }
    }

    public static void forget(Terminal terminal) {
        try {
            Files.deleteIfExists(file(terminal));
        } catch (IOException e) {
            throw cannotWrite(terminal, e);
        }
    }

    public Login with(String newToken, String newRefreshToken) {
        return new Login(server, insecure, certificates, newToken, newRefreshToken);
    }

    private static Path file(Terminal terminal) {
        return terminal.configFolder().resolve("login.json");
    }

    private static ProblemException cannotWrite(Terminal terminal, IOException cause) {
        return new ProblemException(
                Reason.FAILED_PRECONDITION,
                file(terminal) + " cannot be written",
                "Set XDG_CONFIG_HOME to a folder that you may write to.",
                cause);
    }

    @Override
    public String toString() {
        return server;
    }
}
