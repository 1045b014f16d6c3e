package dev.plumb.api.repository;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * How to reach one repository: the keys of a {@code repository} or {@code repo-creds} Secret.
 *
 * @param secretName the Secret that it was read from, or ""
 * @param values by the Secret's key names; empty values are left out
 */
public record Repository(String secretName, Map<String, String> values) {
    /** The keys whose values no reply, log or message may show. */
    public static final Set<String> SECRET_KEYS = Set.of(
            "password",
            "bearerToken",
            "sshPrivateKey",
            "tlsClientCertData",
            "tlsClientCertKey",
            "githubAppPrivateKey",
            "gcpServiceAccountKey");

    private static final Set<String> OWN_KEYS =
            Set.of("url", "name", "project", "insecure", "insecureIgnoreHostKey", "enableLfs", "depth");

    public Repository {
        Map<String, String> kept = new TreeMap<>(values);
        kept.values().removeIf(String::isBlank);
        values = Collections.unmodifiableMap(kept);
    }

    /** A repository that no Secret describes. */
    public static Repository anonymous(String url) {
        return new Repository("", Map.of("url", url));
    }

    /** The value, or "". The line break that {@code echo} and editors leave at its end is dropped. */
    public String get(String key) {
        String value = values.getOrDefault(key, "");
        int end = value.length();
        while (end > 0 && (value.charAt(end - 1) == '\n' || value.charAt(end - 1) == '\r')) {
            end--;
        }
        return value.substring(value.startsWith("\uFEFF") ? 1 : 0, end);
    }

    public boolean flag(String key) {
        return switch (get(key).strip().toLowerCase(Locale.ROOT)) {
            case "", "false", "f", "0" -> false;
            case "true", "t", "1" -> true;
            default ->
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        "Secret " + secretName + ": " + key + " is neither true nor false",
                        "Correct or remove that key.");
        };
    }

    /** A copy with one key set; "" removes it. */
    public Repository with(String key, String value) {
        Map<String, String> changed = new HashMap<>(values);
        changed.put(key, value);
        return new Repository(secretName, changed);
    }

    public String url() {
        return get("url").strip();
    }

    /** git, helm or oci. */
    public String type() {
        return get("type").isEmpty() ? "git" : get("type").strip();
    }

    public String name() {
        return get("name").strip();
    }

    /** The only project that may use it, or "" for all. */
    public String project() {
        return get("project").strip();
    }

    public String username() {
        return get("username");
    }

    public String password() {
        return get("password");
    }

    public String bearerToken() {
        return get("bearerToken");
    }

    public String sshPrivateKey() {
        return get("sshPrivateKey");
    }

    /** Whether the host's TLS certificate or SSH key goes unchecked. */
    public boolean insecure() {
        return flag("insecure") || flag("insecureIgnoreHostKey");
    }

    public boolean enableOci() {
        return flag("enableOCI");
    }

    public boolean hasCredentials() {
        return !username().isEmpty()
                || flag("useAzureWorkloadIdentity")
                || SECRET_KEYS.stream().anyMatch(values::containsKey);
    }

    /** The values that must be kept out of messages. */
    public List<String> secretValues() {
        return SECRET_KEYS.stream().filter(values::containsKey).map(this::get).toList();
    }

    /** This repository, with what it leaves unset taken from a credential template. */
    Repository filledFrom(Repository template) {
        Map<String, String> filled = new HashMap<>(template.values);
        filled.keySet().removeAll(OWN_KEYS);
        filled.putAll(values);
        return new Repository(secretName.isEmpty() ? template.secretName : secretName, filled);
    }

    @Override
    public String toString() {
        return RepoUrls.display(url()) + " " + values.keySet();
    }
}
