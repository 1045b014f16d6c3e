package dev.plumb.controller.notify;

import dev.plumb.api.json.Json;
import dev.plumb.api.metrics.Metrics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the triggers of one configuration say about an Application now. It changes nothing. */
record Evaluation(Map<SentState.Key, Notice> firing, List<SentState.Key> lapsed) {
    /** Whether status still describes the time before the last operation ended. Nothing is evaluated until it does not. */
    static boolean awaitsComparison(JsonNode application) {
        JsonNode status = application.path("status");
        String finished = Json.text(status, "operationState", "finishedAt");
        // Each time is in UTC and whole seconds, so text order is time order.
        return List.of("Succeeded", "Failed", "Error").contains(Json.text(status, "operationState", "phase"))
                && !application.path("metadata").has("deletionTimestamp")
                && Stream.of("reconciledAt", "observedAt")
                        .allMatch(field -> Json.text(status, field).compareTo(finished) < 0);
    }

    static Evaluation of(
            NotifySettings settings,
            Collection<Audience> audiences,
            ObjectNode application,
            Variables variables,
            Instant now) {
        var evaluation = new Evaluation(new LinkedHashMap<>(), new ArrayList<>());
        Map<String, ?> values = variables.forTriggers(settings, application);
        ObjectNode status = Json.objectAt(application, "status");
        audiences.stream()
                .collect(Collectors.groupingBy(Audience::trigger, LinkedHashMap::new, Collectors.toList()))
                .forEach((trigger, listeners) -> {
                    for (Rule rule : settings.trigger(trigger).orElse(List.of())) {
                        boolean holds = rule.holds(values);
                        Metrics.TRIGGER_EVALUATIONS.increment(trigger, Boolean.toString(holds));
                        String occasion = holds ? rule.occasion(values) : "";
                        for (Audience audience : listeners) {
                            SentState.Key key = rule.key(occasion, settings.scope(), audience);
                            if (holds) {
                                evaluation.firing.put(
                                        key,
                                        new Notice(settings.scope(), audience, rule.index(), occasion, now, status));
                            } else {
                                evaluation.lapsed.add(key);
                            }
                        }
                    }
                });
        return evaluation;
    }
}
