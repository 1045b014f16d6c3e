package dev.plumb.controller.notify;

import dev.plumb.api.json.Binder;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.text.LabelSelector;
import dev.plumb.api.yaml.Yaml;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Who has subscribed: globally, on a project or on an Application. It is filled while the settings are read. */
final class Subscriptions {
    private static final String PREFIX = "notifications.argoproj.io/";
    private static final String SUBSCRIBE = PREFIX + "subscribe.";
    private static final String LIST = PREFIX + "subscriptions";

    private record GlobalSpec(List<String> recipients, List<String> triggers, String selector) {}

    private record Global(GlobalSpec spec, LabelSelector selector) {}

    private record Listed(List<String> trigger, List<Addressed> destinations) {}

    private record Addressed(String service, List<String> recipients) {}

    // By service; those for every service are under "".
    private final Map<String, List<String>> defaultTriggers = new HashMap<>();
    private List<Global> global = List.of();

    void setDefaultTriggers(String service, List<String> triggers) {
        defaultTriggers.put(service, triggers);
    }

    void setGlobal(JsonNode list) {
        global = Binder.readList(list, GlobalSpec.class).stream()
                .map(spec -> new Global(spec, LabelSelector.parse(spec.selector())))
                .toList();
    }

    static boolean subscribes(ObjectMeta object) {
        return object.annotations().keySet().stream().anyMatch(key -> key.startsWith(PREFIX));
    }

    /** @param complaints told of an annotation that cannot be read */
    Set<Audience> of(ObjectMeta application, Optional<ObjectMeta> project, Consumer<Problem> complaints) {
        Set<Audience> all = new LinkedHashSet<>();
        Stream.concat(Stream.of(application), project.stream())
                .forEach(object -> addAnnotated(object, all, complaints));
        for (Global entry : global) {
            if (entry.selector().matches(application.labels())) {
                for (String recipient : entry.spec().recipients()) {
                    String[] parts = recipient.split(":", -1);
                    add(
                            all,
                            entry.spec().triggers().isEmpty()
                                    ? defaultsFor("")
                                    : entry.spec().triggers(),
                            parts[0],
                            List.of(parts.length > 1 ? parts[1] : ""));
                }
            }
        }
        return all;
    }

    private void addAnnotated(ObjectMeta object, Set<Audience> all, Consumer<Problem> complaints) {
        object.annotations().forEach((key, value) -> {
            if (key.startsWith(SUBSCRIBE)) {
                String[] parts = key.substring(SUBSCRIBE.length()).split("\\.", -1);
                List<String> recipients = Arrays.stream(value.split(";"))
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList();
                add(
                        all,
                        parts.length > 1 ? List.of(parts[0]) : List.of(),
                        parts[Math.min(1, parts.length - 1)],
                        recipients);
            }
        });
        if (!object.annotation(LIST).isBlank()) {
            try {
                for (Listed listed : Binder.readList(Yaml.read(object.annotation(LIST), "its value"), Listed.class)) {
                    listed.destinations().forEach(to -> add(all, listed.trigger(), to.service(), to.recipients()));
                }
            } catch (ProblemException e) {
                complaints.accept(e.problem().about("annotation " + LIST + " of " + object.name()));
            }
        }
    }

    private void add(Set<Audience> all, List<String> triggers, String service, List<String> recipients) {
        for (String trigger : triggers.isEmpty() ? defaultsFor(service) : triggers) {
            (recipients.isEmpty() ? List.of("") : recipients)
                    .forEach(recipient -> all.add(new Audience(trigger, service, recipient)));
        }
    }

    private List<String> defaultsFor(String service) {
        return defaultTriggers.getOrDefault(service, defaultTriggers.getOrDefault("", List.of()));
    }
}
