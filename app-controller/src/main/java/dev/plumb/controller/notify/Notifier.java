package dev.plumb.controller.notify;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.KubeException;
import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.controller.delivery.Outbox;
import dev.plumb.controller.event.Events;
import dev.plumb.controller.queue.Outcome;
import dev.plumb.controller.queue.WorkQueue;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** The notification loop. It listens to Applications only while some service is configured. */
public final class Notifier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final String MANAGER = "plumb-notifications";
    private static final Duration PERIOD = Duration.ofSeconds(60);

    private final Home home;
    private final Function<RepoQuery, CompletableFuture<CommitInfo>> commits;
    private final Runnable fence;
    private final Events events;
    private final Configurations configurations;
    private final Outbox outbox = new Outbox();
    private final Shipment.Office office = new Office();
    private final WorkQueue<ObjectName> queue = new WorkQueue<>("notifications", 2, this::visit);
    private final WorkQueue<String> reloads = new WorkQueue<>("notification-settings", 1, unused -> reload());
    private final Map<ObjectName, Ledger> ledgers = new ConcurrentHashMap<>();

    // The last state of each deleted Application, which may have gone before any pass saw it going.
    private final Map<ObjectName, StoredObject> departed = new ConcurrentHashMap<>();

    private final AtomicReference<Subscription> listening = new AtomicReference<>();
    private final Subscription settingsWatch;

    private volatile List<ObjectMeta> subscribedProjects = List.of();
    // Only the one reloading thread uses it.
    private boolean changedUnheard;

    private Notifier(Home home, Function<RepoQuery, CompletableFuture<CommitInfo>> commits, Runnable fence) {
        this.home = home;
        this.fence = fence;
        this.commits = commits;
        events = new Events(home.kube(), MANAGER);
        configurations = new Configurations(
                home.kube(), (map, problem) -> warn(ApiType.CONFIG_MAP, map, "InvalidNotificationSettings", problem));
        settingsWatch = home.onChange(installation -> reloadSoon());
    }

    /**
     * @param commits answers {@code repo.GetCommitMetadata}
     * @param fence runs before each message is sent, and throws to hold it back
     */
    public static Notifier start(
            Home home, Function<RepoQuery, CompletableFuture<CommitInfo>> commits, Runnable fence) {
        Notifier notifier = new Notifier(home, commits, fence);
        notifier.reloadSoon();
        return notifier;
    }

    private void reloadSoon() {
        reloads.add(NotifySettings.CONFIG_MAP);
    }

    private Outcome reload() {
        Installation installation = home.installation();
        List<ObjectMeta> projects = installation.projects().stream()
                .map(AppProject::metadata)
                .filter(Subscriptions::subscribes)
                .toList();
        boolean projectsChanged = !projects.equals(subscribedProjects);
        subscribedProjects = projects;
        boolean loading = configurations.isLoading(installation);
        changedUnheard |= configurations.reload(installation, this::reloadSoon) || projectsChanged;
        if (loading) {
            // A pass would take a team's unsent notices for unwanted ones.
            return new Outcome.CheckAgain(Duration.ofMillis(100), "the teams' settings are not listed yet");
        }
        if (changedUnheard) {
            changedUnheard = false;
            // Subscribing tells the listener of every Application.
            listen(configurations.haveServices() ? home.applications().subscribe(this::changed) : null);
            outbox.hurry();
        }
        return Outcome.SETTLED;
    }

    private void listen(@Nullable Subscription subscription) {
        Optional.ofNullable(listening.getAndSet(subscription)).ifPresent(Subscription::close);
    }

    private void changed(@Nullable StoredObject before, @Nullable StoredObject after) {
        if (after == null && before != null) {
            departed.put(before.name(), before);
        }
        queue.add(requireNonNull(after == null ? before : after).name());
    }

    private Outcome visit(ObjectName name) {
        StoredObject last = departed.remove(name);
        if (last != null) {
            if (last.metadata().isBeingDeleted()) {
                new NotifyPass(last, ledger(last), audiences(last)).dispatch(outbox, office);
            }
            ledgers.remove(name);
        }
        return home.applications().find(name).map(this::pass).orElse(Outcome.SETTLED);
    }

    private Outcome pass(StoredObject application) {
        ObjectName name = application.name();
        Map<NotifySettings, Set<Audience>> audiences = audiences(application);
        if (audiences.isEmpty()
                && !ledgers.containsKey(name)
                && application.metadata().annotation(Notice.ANNOTATION).isEmpty()) {
            return Outcome.SETTLED;
        }
        NotifyPass pass = new NotifyPass(application, ledger(application), audiences);
        pass.dispatch(outbox, office);
        write(application, pass.changedAnnotations());
        return new Outcome.CheckAgain(
                pass.hasFreshNotices() ? Ledger.PROMPT : PERIOD, "triggers may depend on the time");
    }

    private Ledger ledger(StoredObject application) {
        ObjectMeta metadata = application.metadata();
        return ledgers.compute(
                application.name(),
                (name, known) -> known != null && known.isFor(metadata) ? known : new Ledger(metadata.uid()));
    }

    private Map<NotifySettings, Set<Audience>> audiences(StoredObject application) {
        Map<NotifySettings, Set<Audience>> all = new LinkedHashMap<>();
        Optional<ObjectMeta> project = subscribedProject(application);
        Consumer<Problem> complaints = problem -> {
            if (ledger(application).isNews(problem)) {
                office.complain(application.metadata(), problem);
            }
        };
        List<NotifySettings> configured = configurations.of(application.name().namespace());
        for (NotifySettings settings : configured) {
            Set<Audience> audiences = settings.subscriptions().of(application.metadata(), project, complaints);
            audiences.stream()
                    .filter(audience -> configured.stream().noneMatch(any -> any.serves(audience)))
                    .forEach(audience -> complaints.accept(settings.refusal(audience)));
            audiences.removeIf(audience -> !settings.serves(audience));
            if (!audiences.isEmpty()) {
                all.put(settings, audiences);
            }
        }
        return all;
    }

    /** As in Argo CD, a project's subscriptions reach only the Applications in its own namespace. */
    private Optional<ObjectMeta> subscribedProject(StoredObject application) {
        List<ObjectMeta> projects = subscribedProjects;
        if (projects.isEmpty()) {
            return Optional.empty();
        }
        var wanted = new ObjectName(application.name().namespace(), Variables.projectName(application.tree()));
        return projects.stream()
                .filter(project -> project.objectName().equals(wanted))
                .findFirst();
    }

    private void write(StoredObject application, ObjectNode annotations) {
        if (annotations.isEmpty()) {
            return;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("uid", application.metadata().uid())
                .put("resourceVersion", application.metadata().resourceVersion())
                .set("annotations", annotations);
        try {
            home.applications()
                    .offer(home.kube()
                            .patch(
                                    ApiType.APPLICATION,
                                    application.name(),
                                    KubeApi.PatchType.MERGE,
                                    patch,
                                    WriteOptions.by(MANAGER)));
        } catch (KubeException e) {
            // The watch brings whatever has changed, and with it another pass.
            if (!e.isNotFound() && !e.isConflict()) {
                throw e;
            }
        }
    }

    private void warn(ApiType type, ObjectMeta about, String reason, Problem problem) {
        LOG.warn("{} {}: {}", type.kind(), about.objectName(), problem.text());
        events.record(type, about, Events.Severity.WARNING, reason, problem.text());
    }

    @Override
    public void close() {
        settingsWatch.close();
        reloads.close();
        listen(null);
        configurations.close();
        outbox.close();
        queue.close();
        events.close();
    }

    private final class Office implements Shipment.Office {
        @Override
        public Optional<NotifySettings> settings(String scope) {
            return configurations.find(scope);
        }

        @Override
        public Variables variables() {
            return new Variables(home.installation(), commits);
        }

        @Override
        public void requireLease() {
            fence.run();
        }

        @Override
        public void ended(ObjectName application) {
            queue.add(application, WorkQueue.Priority.URGENT);
        }

        @Override
        public void complain(ObjectMeta application, Problem problem) {
            warn(ApiType.APPLICATION, application, "NotificationFailed", problem);
        }
    }
}
