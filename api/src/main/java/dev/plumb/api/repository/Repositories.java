package dev.plumb.api.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/** The repositories and credential templates of an installation. */
public final class Repositories {
    /** The two kinds of Secret. */
    public enum Kind {
        REPOSITORY("repository", "repo"),
        TEMPLATE("repo-creds", "creds");

        private final String label;
        private final String namePrefix;

        Kind(String label, String namePrefix) {
            this.label = label;
            this.namePrefix = namePrefix;
        }

        /** The value of the Secret's type label. */
        public String label() {
            return label;
        }
    }

    private record Key(String url, String project) {}

    private static final int MOST_REMEMBERED = 10_000;

    private final List<Repository> all;
    private final List<Repository> templates;
    private final Map<Key, Repository> byUrl = new HashMap<>();
    private final Map<Key, Repository> found = new ConcurrentHashMap<>();

    private Repositories(Installation installation) {
        all = read(installation, Kind.REPOSITORY);
        templates = read(installation, Kind.TEMPLATE);
        all.forEach(repo -> byUrl.putIfAbsent(new Key(RepoUrls.normalize(repo.url()), repo.project()), repo));
    }

    public static Repositories of(Installation installation) {
        return installation.derive(Repositories.class, Repositories::new);
    }

    /** How a project ("" for none) reaches a URL: by its own Secret, a shared one, a template, or anonymously. */
    public static Repository find(Installation installation, String url, String project) {
        return of(installation).find(url, project);
    }

    /** As {@link #find(Installation, String, String)}. The result's URL is the one asked for, as it was spelt. */
    public Repository find(String url, String project) {
        if (found.size() > MOST_REMEMBERED) {
            found.clear();
        }
        return found.computeIfAbsent(new Key(url, project), key -> {
            Repository own = stored(url, project).orElseGet(() -> Repository.anonymous(url));
            return withTemplate(own.with("url", url));
        });
    }

    /** The repository Secret for a URL: the project's own, else one that names no project. */
    public Optional<Repository> stored(String url, String project) {
        String normal = RepoUrls.normalize(url);
        return Optional.ofNullable(byUrl.getOrDefault(new Key(normal, project), byUrl.get(new Key(normal, ""))));
    }

    /** The repository, given the credentials of its template if it has none of its own. */
    public Repository withTemplate(Repository repository) {
        return repository.hasCredentials()
                ? repository
                : template(repository.url()).map(repository::filledFrom).orElse(repository);
    }

    /** The template with the longest prefix of a URL. One for example.com never serves example.com.other.org. */
    public Optional<Repository> template(String url) {
        return templates.stream()
                .filter(template -> covers(template.url(), url))
                .max(Comparator.comparingInt(
                        template -> RepoUrls.normalize(template.url()).length()));
    }

    /** Whether a URL starts with a prefix, and is on the host and port that the prefix names, if it names them. */
    public static boolean covers(String prefix, String url) {
        String host = RepoUrls.host(prefix);
        String port = RepoUrls.port(prefix);
        return RepoUrls.normalize(url).startsWith(RepoUrls.normalize(prefix))
                && (host.isEmpty() || host.equals(RepoUrls.host(url)))
                && (port.isEmpty() || port.equals(RepoUrls.port(url)));
    }

    /** Every repository Secret, by Secret name. */
    public List<Repository> all() {
        return all;
    }

    /** Every credential template, by Secret name. */
    public List<Repository> templates() {
        return templates;
    }

    /** The Secret that stores a repository. A new one is named after its URL and project. */
    public static ObjectNode toSecret(Repository repository, Kind kind, String namespace) {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        Json.objectAt(secret, "metadata")
                .put("name", secretName(repository, kind))
                .put("namespace", namespace);
        Json.objectAt(secret, "metadata", "labels").put(Names.SECRET_TYPE, kind.label);
        ObjectNode data = secret.putObject("data");
        repository
                .values()
                .forEach((key, value) -> data.put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        return secret;
    }

    private static String secretName(Repository repository, Kind kind) {
        if (!repository.secretName().isEmpty()) {
            return repository.secretName();
        }
        // FNV-1a, which gives the name that Argo CD would give the same repository.
        int hash = 0x811c9dc5;
        for (byte next : (repository.url() + repository.project()).getBytes(UTF_8)) {
            hash = (hash ^ (next & 0xff)) * 0x01000193;
        }
        return kind.namePrefix + "-" + Integer.toUnsignedString(hash);
    }

    private static List<Repository> read(Installation installation, Kind kind) {
        return installation.secretsOfType(kind.label).stream()
                .map(secret -> new Repository(secret.metadata().name(), secret.values()))
                .filter(repository -> !repository.url().isEmpty())
                .toList();
    }
}
