package dev.plumb.controller.notify;

import static dev.plumb.controller.template.TemplateFunction.taking;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.DefaultProject;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.controller.delivery.Content;
import dev.plumb.controller.delivery.Service;
import dev.plumb.controller.template.GoDuration;
import dev.plumb.controller.template.GoTime;
import dev.plumb.controller.template.TemplateFunction;
import dev.plumb.controller.template.Values;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What triggers and templates see of one Application. */
final class Variables {
    private static final Map<String, Object> TIME = time();
    private static final Map<String, TemplateFunction> STRINGS = Map.of(
            "ReplaceAll", taking(3, a -> a.text(0).replace(a.text(1), a.text(2))),
            "ToUpper", taking(1, a -> a.text(0).toUpperCase(Locale.ROOT)),
            "ToLower", taking(1, a -> a.text(0).toLowerCase(Locale.ROOT)));

    private final Installation installation;
    private final Function<RepoQuery, CompletableFuture<CommitInfo>> commits;

    Variables(Installation installation, Function<RepoQuery, CompletableFuture<CommitInfo>> commits) {
        this.installation = installation;
        this.commits = commits;
    }

    static String projectName(JsonNode application) {
        String name = Json.text(application, "spec", "project");
        return name.isEmpty() ? DefaultProject.NAME : name;
    }

    Map<String, @Nullable Object> forTriggers(NotifySettings settings, JsonNode application) {
        Map<String, @Nullable Object> all = new HashMap<>();
        all.put("app", Values.ofObject(application));
        all.put(
                "appProject",
                Values.ofObject(installation
                        .project(projectName(application))
                        .map(Binder::write)
                        .orElseGet(Json::object)));
        all.put("context", Values.stringMap(settings.context()));
        all.put("time", TIME);
        all.put("strings", STRINGS);
        all.put("repo", new RepoFunctions(application, installation, commits).byName());
        if (settings.source().access() == NotifySettings.SecretAccess.OPEN) {
            all.put("secrets", Values.stringMap(settings.source().secrets()));
        }
        return all;
    }

    /** The message that a rule sends to an audience. */
    ObjectNode compose(NotifySettings settings, Rule rule, Audience audience, Service service, JsonNode application) {
        return service.compose(render(settings, rule, audience, service.block(), application));
    }

    Content render(NotifySettings settings, Rule rule, Audience audience, List<String> block, JsonNode application) {
        Map<String, String> context = new HashMap<>(settings.context());
        context.put("notificationType", audience.service());
        Map<String, @Nullable Object> all = forTriggers(settings, application);
        all.put("context", Values.stringMap(context));
        all.put("recipient", audience.recipient());
        all.put("serviceType", audience.service());
        return MessageTemplate.render(settings.templatesOf(rule), block, audience.recipient(), all);
    }

    private static Map<String, Object> time() {
        Map<String, Object> time = new HashMap<>(Map.of(
                "Now", taking(0, a -> GoTime.at(Instant.now())),
                "Parse", taking(1, a -> parseTime(a.text(0))),
                "RFC3339", "2006-01-02T15:04:05Z07:00",
                "RFC3339Nano", "2006-01-02T15:04:05.999999999Z07:00",
                "RFC1123", "Mon, 02 Jan 2006 15:04:05 MST",
                "RFC822", "02 Jan 06 15:04 MST",
                "UnixDate", "Mon Jan _2 15:04:05 MST 2006",
                "ANSIC", "Mon Jan _2 15:04:05 2006",
                "Stamp", "Jan _2 15:04:05",
                "Kitchen", "3:04PM"));
        Map.of(
                        "Nanosecond",
                        ChronoUnit.NANOS,
                        "Microsecond",
                        ChronoUnit.MICROS,
                        "Millisecond",
                        ChronoUnit.MILLIS,
                        "Second",
                        ChronoUnit.SECONDS,
                        "Minute",
                        ChronoUnit.MINUTES,
                        "Hour",
                        ChronoUnit.HOURS)
                .forEach((name, unit) -> time.put(name, new GoDuration(unit.getDuration())));
        return Map.copyOf(time);
    }

    private static GoTime parseTime(String text) {
        try {
            return new GoTime(OffsetDateTime.parse(text).toZonedDateTime());
        } catch (DateTimeParseException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "time.Parse takes a time such as 2030-01-31T12:00:00Z", "");
        }
    }
}
