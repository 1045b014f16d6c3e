package dev.plumb.server.sso;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.server.store.HomeWriter;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Replaces {@code $key} and {@code $secret:key} in settings with the values that they name. */
final class SecretReferences {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:([a-z0-9.-]+):)?([\\w.-]+)");

    private SecretReferences() {}

    /**
     * A copy with every text that is wholly a reference replaced.
     *
     * @param unresolved told of each reference that names nothing, which stays as it is
     */
    static JsonNode resolve(JsonNode node, Installation installation, Consumer<String> unresolved) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            node.forEachEntry((key, value) -> copy.set(key, resolve(value, installation, unresolved)));
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = Json.array();
            node.forEach(item -> copy.add(resolve(item, installation, unresolved)));
            return copy;
        }
        Matcher reference = REFERENCE.matcher(Json.text(node));
        if (!reference.matches()) {
            return node;
        }
        Optional<Installation.Data> secret = reference.group(1) == null
                ? installation.secret(HomeWriter.SERVER_SECRET)
                : installation.secret(reference.group(1)).filter(found -> "argocd"
                        .equals(found.metadata().labels().get("app.kubernetes.io/part-of")));
        Optional<String> value = secret.map(found -> found.values().get(reference.group(2)));
        if (value.isEmpty()) {
            unresolved.accept(reference.group());
        }
        return value.map(text -> Binder.tree(text.strip())).orElse(node);
    }

    static ProblemException missing(String key, String reference) {
        return new ProblemException(
                Reason.INVALID_INPUT,
                "ConfigMap argocd-cm: " + key + " refers to " + reference + ", which no Secret holds",
                "Add the key to argocd-secret or, for $secret:key, to a Secret labelled app.kubernetes.io/part-of: argocd.");
    }
}
