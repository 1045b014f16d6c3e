package dev.plumb.controller.appset.generate;

import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.model.Generator;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.controller.appset.provider.JsonHttp;
import dev.plumb.controller.appset.provider.Trust;
import dev.plumb.controller.appset.render.Templating;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Parameters from an HTTP service that the operator has named in a ConfigMap. */
final class PluginGenerator {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

    private PluginGenerator() {}

    static List<Map<String, Object>> run(
            Generator.Plugin plugin, ApplicationSet set, Installation installation, Templating templating) {
        String name = plugin.configMapRef().name();
        Installation.Data config = installation
                .configMap(name)
                .orElseThrow(() -> Hosts.missing("ConfigMap " + name + " does not exist in the control namespace"));
        Settings settings = installation.settings(name);
        Duration timeout = settings.duration("requestTimeout", DEFAULT_TIMEOUT);
        ObjectNode input = Json.object().set("parameters", plugin.input().parameters());
        JsonNode reply = JsonHttp.at(Hosts.value(config, "baseUrl"), Trust.SYSTEM)
                .within(timeout.isZero() ? DEFAULT_TIMEOUT : timeout)
                .authorized("Authorization", "Bearer ", token(settings, installation))
                .post(
                        "/api/v1/getparams.execute",
                        Json.object().put("applicationSetName", set.name()).set("input", input));

        // Go writes an empty list as null, so only a reply without the key is malformed.
        JsonNode listed = Json.at(reply, "output", "parameters");
        if (!listed.isArray() && !listed.isNull()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "the reply has no list at output.parameters", "Correct the plugin.");
        }
        List<Map<String, Object>> sets = new ArrayList<>();
        for (JsonNode item : listed) {
            Map<String, Object> parameters = templating.shape(Leaves.parameters(item, "an item of output.parameters"));
            parameters.put("generator", Map.of("input", Leaves.parameters(input, "the input")));
            sets.add(parameters);
        }
        return sets;
    }

    private static String token(Settings settings, Installation installation) {
        String reference = settings.text("token");
        if (!reference.startsWith("$")) {
            throw settings.invalid("token", "is not a reference such as $key or $secret:key");
        }
        int colon = reference.indexOf(':');
        String secret = colon < 0 ? "argocd-secret" : reference.substring(1, colon);
        return Hosts.value(
                installation
                        .secret(secret)
                        .orElseThrow(
                                () -> Hosts.missing("Secret " + secret + " does not exist in the control namespace")),
                reference.substring(Math.max(colon, 0) + 1));
    }
}
