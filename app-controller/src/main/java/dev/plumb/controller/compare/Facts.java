package dev.plumb.controller.compare;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.Health;
import dev.plumb.api.model.HealthStatus;
import dev.plumb.api.model.Names;
import dev.plumb.api.secret.Redactor;
import dev.plumb.controller.desired.Directives;
import dev.plumb.controller.health.HealthRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What one version of a live object says by itself.
 *
 * @param health null for a kind that has none
 * @param changesAt when its health changes although the object does not
 * @param heldAsHook whether it bears the hook finalizer
 */
public record Facts(
        Directives directives,
        @Nullable Health health,
        @Nullable Instant changesAt,
        boolean heldAsHook,
        List<String> images,
        List<String> urls) {
    /** Of an object that does not exist. */
    static final Facts ABSENT = new Facts(
            Directives.of(Json.object()), Health.of(HealthStatus.MISSING, ""), null, false, List.of(), List.of());

    private static final String LINK_PREFIX = "link.argocd.argoproj.io/";

    public static Facts of(AppContext context, JsonNode live) {
        HealthRules rules = HealthRules.of(context.installation());
        Predicate<GroupKind> declaresConditions = kind -> context.link().declaresConditions(kind, context.now());
        JsonNode shown = Redactor.maskDecrypted(live);
        return new Facts(
                Directives.of(live),
                rules.judge(live, declaresConditions, context.now())
                        .map(health -> shown.equals(live)
                                ? health
                                : new Health(health.status(), Redactor.scrub(health.message(), live), null))
                        .orElse(null),
                rules.changesByItselfAt(live, declaresConditions, context.now()).orElse(null),
                Json.at(live, "metadata", "finalizers").valueStream().anyMatch(name -> Json.text(name)
                        .equals(Names.HOOK_FINALIZER)),
                images(shown),
                urls(shown));
    }

    /** Of a Pod, a WebService, or anything with a Pod template. */
    public static List<String> images(JsonNode object) {
        JsonNode spec = object.path("spec");
        if (GroupKind.of(object).equals(ApiType.WEB_SERVICE.groupKind())) {
            return List.of(Json.text(spec, "image").intern());
        }
        Set<String> images = new LinkedHashSet<>();
        for (JsonNode pod : List.of(
                spec, Json.at(spec, "template", "spec"), Json.at(spec, "jobTemplate", "spec", "template", "spec"))) {
            for (String containers : List.of("initContainers", "containers")) {
                for (JsonNode container : pod.path(containers)) {
                    images.add(Json.text(container, "image").intern());
                }
            }
        }
        images.remove("");
        return List.copyOf(images);
    }

    private static List<String> urls(JsonNode live) {
        List<String> urls = new ArrayList<>();
        for (var annotation : Json.at(live, "metadata", "annotations").properties()) {
            if (annotation.getKey().startsWith(LINK_PREFIX)) {
                urls.add(Json.text(annotation.getValue()));
            }
        }
        if (Json.text(live, "kind").equals("Ingress")) {
            for (JsonNode rule : Json.at(live, "spec", "rules")) {
                String host = Json.text(rule, "host");
                String scheme = Json.at(live, "spec", "tls").isEmpty() ? "http://" : "https://";
                for (JsonNode path : host.isEmpty() ? Json.array() : Json.at(rule, "http", "paths")) {
                    urls.add(scheme + host + Json.text(path, "path"));
                }
            }
        }
        return List.copyOf(urls);
    }

    public boolean is(HealthStatus status) {
        return health != null && health.status() == status;
    }
}
