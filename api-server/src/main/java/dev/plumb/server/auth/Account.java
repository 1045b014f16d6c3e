package dev.plumb.server.auth;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.server.store.HomeWriter;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A local account.
 *
 * @param passwordChanged tokens issued before this no longer count
 */
public record Account(
        String name,
        boolean enabled,
        List<String> capabilities,
        String passwordHash,
        Instant passwordChanged,
        List<AppProject.Token> tokens) {
    static final String ADMIN = "admin";
    public static final String LOGIN = "login";
    public static final String API_KEY = "apiKey";

    private record All(SortedMap<String, Account> byName) {}

    public static Collection<Account> all(Installation installation) {
        return read(installation).values();
    }

    public static Optional<Account> find(Installation installation, String name) {
        return Optional.ofNullable(read(installation).get(name));
    }

    /** The key of {@code argocd-secret} that holds an account's password, passwordMtime or tokens. */
    public static String key(String name, String what) {
        return (name.equals(ADMIN) ? "" : "accounts.") + name + "." + what;
    }

    /** The keys to write for a new password. */
    public static Map<String, String> withPassword(String name, String password, Instant now) {
        return Map.of(
                key(name, "password"), Passwords.hash(password),
                key(name, "passwordMtime"), now.truncatedTo(ChronoUnit.SECONDS).toString());
    }

    public static List<AppProject.Token> tokensIn(Map<String, String> secret, String name) {
        String text = secret.getOrDefault(key(name, "tokens"), "");
        return text.isBlank() ? List.of() : Binder.readList(Json.parse(text), AppProject.Token.class);
    }

    public boolean can(String capability) {
        return enabled && capabilities.contains(capability);
    }

    @Override
    public String toString() {
        return name;
    }

    private static SortedMap<String, Account> read(Installation installation) {
        return installation
                .derive(All.class, source -> {
                    SortedMap<String, Account> byName = new TreeMap<>();
                    Stream<String> declared = source.settings().values().keySet().stream()
                            .filter(key -> key.matches("accounts\\.[^.]+(\\.enabled)?"))
                            .map(key -> key.split("\\.")[1]);
                    Stream.concat(Stream.of(ADMIN), declared).forEach(name -> byName.put(name, read(source, name)));
                    return new All(byName);
                })
                .byName();
    }

    /** An account with a malformed key is switched off, and takes no other account with it. */
    private static Account read(Installation installation, String name) {
        Settings settings = installation.settings();
        Map<String, String> secret = installation
                .secret(HomeWriter.SERVER_SECRET)
                .map(Installation.Data::values)
                .orElse(Map.of());
        List<String> capabilities = Stream.concat(
                        name.equals(ADMIN) ? Stream.of(LOGIN) : Stream.empty(),
                        settings.list("accounts." + name).stream())
                .filter(List.of(LOGIN, API_KEY)::contains)
                .distinct()
                .toList();
        try {
            String changed = secret.getOrDefault(key(name, "passwordMtime"), "").strip();
            return new Account(
                    name,
                    settings.flag(key(name, "enabled"), true) && settings.flag("accounts." + name + ".enabled", true),
                    capabilities,
                    secret.getOrDefault(key(name, "password"), "").strip(),
                    changeTime(changed),
                    tokensIn(secret, name));
        } catch (ProblemException e) {
            LoggerFactory.getLogger(Account.class)
                    .warn("Account {} is off until its enabled or tokens key can be read: {}", name, e.getMessage());
            return new Account(name, false, capabilities, "", Instant.EPOCH, List.of());
        }
    }

    // Guides set it with `date +%FT%T%Z`, which is not RFC 3339, and Argo CD lets such an account sign in.
    private static Instant changeTime(String text) {
        try {
            return text.isEmpty()
                    ? Instant.EPOCH
                    : OffsetDateTime.parse(text.replaceFirst("(UTC|GMT)$", "Z")).toInstant();
        } catch (DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }
}
