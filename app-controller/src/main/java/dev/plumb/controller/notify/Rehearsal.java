package dev.plumb.controller.notify;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.controller.delivery.Service;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Shows or sends what a trigger would say about an Application, whether or not it holds. Records nothing. */
public final class Rehearsal {
    /**
     * @param verdict whether the condition holds, in words
     * @param message as the service would send it, with the Secret's values hidden
     */
    public record Draft(
            String trigger,
            int condition,
            boolean holds,
            String verdict,
            String service,
            String recipient,
            ObjectNode message) {}

    private final NotifySettings settings;
    private final Installation installation;
    private final Variables variables;
    private final JsonNode application;

    public Rehearsal(
            Installation installation,
            Function<RepoQuery, CompletableFuture<CommitInfo>> commits,
            JsonNode application) {
        this.installation = installation;
        this.application = application;
        settings = new NotifySettings(Configurations.central(installation));
        variables = new Variables(installation, commits);
    }

    /** The entries of the settings that cannot be used. */
    public List<Problem> problems() {
        return settings.problems();
    }

    /** Who has subscribed to a trigger for this Application. */
    public List<Audience> subscribers(String trigger, Consumer<Problem> complaints) {
        ObjectMeta metadata = ObjectMeta.of(application);
        Optional<ObjectMeta> project = installation
                .project(Variables.projectName(application))
                .map(AppProject::metadata)
                .filter(found -> found.namespace().equals(metadata.namespace()));
        return settings.subscriptions().of(metadata, project, complaints).stream()
                .filter(audience -> audience.trigger().equals(trigger))
                .toList();
    }

    /** One draft for each condition of the trigger. With an empty service it holds only the template's message. */
    public List<Draft> drafts(Audience audience) {
        Map<String, ?> values = variables.forTriggers(settings, application);
        return scrubbing(() -> rules(audience).stream()
                .map(rule -> {
                    boolean holds = rule.holds(values);
                    String verdict = holds
                            ? "holds"
                            : "does not hold"
                                    + rule.fault(values)
                                            .map(fault -> ": " + settings.scrub(fault.message()))
                                            .orElse("");
                    ObjectNode message = audience.service().isEmpty()
                            ? Json.object()
                                    .put(
                                            "message",
                                            variables
                                                    .render(settings, rule, audience, List.of(), application)
                                                    .message())
                            : variables.compose(settings, rule, audience, service(audience), application);
                    hideSecrets(message);
                    return new Draft(
                            audience.trigger(),
                            rule.index(),
                            holds,
                            verdict,
                            audience.service(),
                            audience.recipient(),
                            message);
                })
                .toList());
    }

    /** Makes one attempt, and throws if it fails. */
    public void send(Draft draft) {
        var audience = new Audience(draft.trigger(), draft.service(), draft.recipient());
        Service service = service(audience);
        try {
            service.send(variables.compose(
                    settings, rules(audience).get(draft.condition()), audience, service, application));
        } catch (ProblemException e) {
            throw new ProblemException(settings.scrubbed(e.problem()).about("notification " + audience));
        }
    }

    private List<Rule> rules(Audience audience) {
        return settings.trigger(audience.trigger()).orElseThrow(() -> new ProblemException(settings.refusal(audience)));
    }

    private Service service(Audience audience) {
        return settings.service(audience.service()).orElseThrow(() -> new ProblemException(settings.refusal(audience)));
    }

    private List<Draft> scrubbing(Supplier<List<Draft>> work) {
        try {
            return work.get();
        } catch (ProblemException e) {
            throw new ProblemException(settings.scrubbed(e.problem()));
        }
    }

    private void hideSecrets(JsonNode node) {
        node.forEach(this::hideSecrets);
        node.properties().stream()
                .filter(field -> field.getValue().isString())
                .forEach(field -> field.setValue(
                        Binder.tree(settings.scrub(field.getValue().stringValue()))));
    }
}
