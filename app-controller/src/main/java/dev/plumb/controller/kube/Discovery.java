package dev.plumb.controller.kube;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.source.Capabilities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Which types an API server serves. Each group and version is fetched when first needed, so one broken aggregated API
 * troubles only its own users. A kind that was not found is looked up again, since its CRD may have arrived.
 */
public final class Discovery {
    private static final Duration MISS_LASTS = Duration.ofMillis(200);
    private static final Duration OVERVIEW_LASTS = Duration.ofSeconds(30);

    /** One served type, and whether it can be listed and watched. */
    private record Served(ApiType type, boolean watchable) {}

    private record Fetched<T>(T value, long at) {
        boolean isOlderThan(Duration age) {
            return System.nanoTime() - at > age.toNanos();
        }
    }

    private final Transport transport;
    private final Map<String, Fetched<Map<String, Served>>> byApiVersion = new ConcurrentHashMap<>();
    private final Map<GroupKind, ApiType> preferred = new ConcurrentHashMap<>();
    private volatile @Nullable Fetched<Capabilities> capabilities;

    private volatile String serverVersion = "";

    Discovery(Transport transport) {
        this.transport = transport;
    }

    Optional<ApiType> find(GroupKind kind, String version) {
        if (!version.isEmpty()) {
            return served(kind, version).map(Served::type);
        }
        ApiType known = preferred.get(kind);
        if (known != null) {
            return Optional.of(known);
        }
        List<String> versions =
                kind.group().isEmpty() ? List.of("v1") : versionsOf(readOrEmpty("/apis/", kind.group()));
        Optional<ApiType> found =
                versions.stream().flatMap(each -> find(kind, each).stream()).findFirst();
        found.ifPresent(type -> preferred.put(kind, type));
        return found;
    }

    /** Whether objects of a served type are stored, unlike reviews and bindings. */
    public boolean isWatchable(ApiType type) {
        return served(type.groupKind(), type.version()).map(Served::watchable).orElse(false);
    }

    /** Drops what is known of a group, after one of its CRDs changed or went away. */
    public void forget(String group) {
        byApiVersion
                .keySet()
                .removeIf(apiVersion -> GroupKind.of(apiVersion, "").group().equals(group));
        preferred.keySet().removeIf(kind -> kind.group().equals(group));
        capabilities = null;
    }

    /** Every kind that can be listed, at its preferred version. Groups that do not answer are left out. */
    public List<ApiType> listable() {
        Map<GroupKind, ApiType> types = new LinkedHashMap<>();
        for (String apiVersion : apiVersions()) {
            kindsOf(apiVersion, status -> status != 0).stream()
                    .filter(Served::watchable)
                    .forEach(each -> types.putIfAbsent(each.type().groupKind(), each.type()));
        }
        return List.copyOf(types.values());
    }

    /** Asks the server for its version, without a vendor's suffix. */
    @CanIgnoreReturnValue
    public String readVersion() {
        serverVersion = Json.text(transport.get("/version"), "gitVersion").replaceAll("^v|[-+].*$", "");
        return serverVersion;
    }

    /** The version as it was last read, or "". */
    public String knownVersion() {
        return serverVersion;
    }

    public synchronized Capabilities capabilities() {
        Fetched<Capabilities> known = capabilities;
        if (known == null || known.isOlderThan(OVERVIEW_LASTS)) {
            Set<String> offered = new TreeSet<>();
            for (String apiVersion : apiVersions()) {
                offered.add(apiVersion);
                kindsOf(apiVersion, Discovery::isLasting)
                        .forEach(each ->
                                offered.add(apiVersion + "/" + each.type().kind()));
            }
            known = new Fetched<>(new Capabilities(readVersion(), List.copyOf(offered)), System.nanoTime());
            capabilities = known;
        }
        return known.value();
    }

    private Optional<Served> served(GroupKind kind, String version) {
        String apiVersion = kind.group().isEmpty() ? version : kind.group() + "/" + version;
        Fetched<Map<String, Served>> known = byApiVersion.get(apiVersion);
        if (known == null || (!known.value().containsKey(kind.kind()) && known.isOlderThan(MISS_LASTS))) {
            known = fetch(apiVersion);
        }
        return Optional.ofNullable(known.value().get(kind.kind()));
    }

    // A group that stops answering keeps its last known kinds, so that charts do not render differently for a moment.
    private Collection<Served> kindsOf(String apiVersion, IntPredicate meansNone) {
        Fetched<Map<String, Served>> known = byApiVersion.get(apiVersion);
        try {
            return (known == null || known.isOlderThan(OVERVIEW_LASTS) ? fetch(apiVersion) : known)
                    .value()
                    .values();
        } catch (KubeException e) {
            if (e.status() == 0 || (known == null && !meansNone.test(e.status()))) {
                throw e;
            }
            return known == null ? List.of() : known.value().values();
        }
    }

    // As from an aggregated API whose Pod is down. Any other fault must not make a chart drop objects.
    private static boolean isLasting(int status) {
        return status == 503 || status == 403;
    }

    private Fetched<Map<String, Served>> fetch(String apiVersion) {
        String group = GroupKind.of(apiVersion, "").group();
        Map<String, Served> kinds = new HashMap<>();
        for (JsonNode resource :
                readOrEmpty(group.isEmpty() ? "/api/" : "/apis/", apiVersion).path("resources")) {
            String plural = Json.text(resource, "name");
            if (!plural.contains("/")) {
                var type = new ApiType(
                        group,
                        GroupKind.versionOf(apiVersion),
                        Json.text(resource, "kind"),
                        plural,
                        Json.flag(resource, "namespaced"));
                kinds.put(
                        type.kind(),
                        new Served(type, resource.path("verbs").valueStream().anyMatch(verb -> Json.text(verb)
                                .equals("watch"))));
            }
        }
        var fetched = new Fetched<>(Map.copyOf(kinds), System.nanoTime());
        byApiVersion.put(apiVersion, fetched);
        return fetched;
    }

    private List<String> apiVersions() {
        List<String> all = new ArrayList<>(List.of("v1"));
        for (JsonNode group : transport.get("/apis").path("groups")) {
            versionsOf(group).forEach(version -> all.add(Json.text(group, "name") + "/" + version));
        }
        return all;
    }

    /** The preferred version first. */
    private static List<String> versionsOf(JsonNode group) {
        return Stream.concat(
                        Stream.of(group.path("preferredVersion")),
                        group.path("versions").valueStream())
                .map(version -> Json.text(version, "version"))
                .filter(version -> !version.isEmpty())
                .distinct()
                .toList();
    }

    // The name comes from a manifest, so it must not be able to address another path.
    private JsonNode readOrEmpty(String root, String name) {
        if (!name.matches("[a-z0-9][a-z0-9.-]*(/[a-z0-9][a-z0-9-]*)?")) {
            return Json.object();
        }
        try {
            return transport.get(root + name);
        } catch (KubeException e) {
            if (e.isNotFound()) {
                return Json.object();
            }
            throw e;
        }
    }
}
