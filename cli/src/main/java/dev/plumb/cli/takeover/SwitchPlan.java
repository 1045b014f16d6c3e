package dev.plumb.cli.takeover;

import static dev.plumb.api.config.ArgoCdComponent.APPLICATIONSET_CONTROLLER;
import static dev.plumb.api.config.ArgoCdComponent.APPLICATION_CONTROLLER;
import static dev.plumb.api.config.ArgoCdComponent.NOTIFICATIONS_CONTROLLER;
import static dev.plumb.api.config.ArgoCdComponent.REPO_SERVER;
import static dev.plumb.api.config.ArgoCdComponent.SERVER;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.ArgoCdComponent;
import dev.plumb.api.config.Settings;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The steps of a switch in either direction, from the workloads of the control namespace. After any step, at most one side
 * has a controller. The API's Service keeps a Pod, except on the way back from an upgrade that is stuck.
 */
record SwitchPlan(String namespace, List<Workload> workloads) {
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final ApiType ROLE = new ApiType(RBAC, "v1", "Role", "roles", true);
    private static final ApiType ROLE_BINDING = new ApiType(RBAC, "v1", "RoleBinding", "rolebindings", true);
    private static final ApiType CLUSTER_ROLE = new ApiType(RBAC, "v1", "ClusterRole", "clusterroles", false);
    private static final ApiType CLUSTER_ROLE_BINDING =
            new ApiType(RBAC, "v1", "ClusterRoleBinding", "clusterrolebindings", false);

    /**
     * What Plumb is installed with.
     *
     * @param parameters {@code argocd-cmd-params-cm}
     * @param serverReach where the account of Argo CD's API server may change objects, which a switch does not widen
     */
    record Install(InstallManifests manifests, String image, Settings parameters, Reach serverReach) {}

    enum Reach {
        WHOLE_CLUSTER,
        SOME_NAMESPACES
    }

    List<SwitchStep> toPlumb(Install install) {
        Workload controller = require(APPLICATION_CONTROLLER);
        Workload repoServer = require(REPO_SERVER);
        Optional<Workload> server = find(SERVER);
        requireNoOtherManager();
        var replacement = new Replacement(install.manifests().container(), install.image(), install.parameters());
        List<SwitchStep> steps = new ArrayList<>(grant(
                ROLE,
                install.manifests().namespaceRules(),
                Stream.concat(Stream.of(controller), server.stream()).toList()));
        if (server.isPresent() && install.serverReach() == Reach.WHOLE_CLUSTER) {
            steps.addAll(grant(CLUSTER_ROLE, install.manifests().serverRules(), List.of(server.get())));
        }
        steps.add(new SwitchStep.CreateKey(namespace));
        steps.add(new SwitchStep.Apply(
                ApiType.SERVICE, Replacement.repoService(repoServer), "which leads to Plumb's repo-server"));
        // The application controller goes first: where Argo CD manages itself, it would start the others again.
        Stream.of(APPLICATION_CONTROLLER, APPLICATIONSET_CONTROLLER, NOTIFICATIONS_CONTROLLER)
                .flatMap(component -> find(component).stream())
                .forEach(workload -> steps.add(new SwitchStep.Stop(workload)));
        steps.addAll(start(replacement, REPO_SERVER, repoServer));
        server.ifPresent(original -> {
            steps.addAll(start(replacement, SERVER, original));
            steps.add(new SwitchStep.Stop(original));
        });
        steps.add(new SwitchStep.Stop(repoServer));
        steps.addAll(start(replacement, APPLICATION_CONTROLLER, controller));
        return steps;
    }

    List<SwitchStep> back() {
        if (workloads.stream().noneMatch(workload -> workload.isMarked() || workload.isReplacement())) {
            throw new ProblemException(
                    Reason.FAILED_PRECONDITION,
                    "plumb switch has changed nothing in namespace " + namespace,
                    "Name the namespace with --namespace, or scale Plumb down and Argo CD up by hand.");
        }
        // Without these, stopping Plumb would leave nothing that syncs.
        Stream.of(APPLICATION_CONTROLLER, REPO_SERVER).forEach(this::require);
        // An upgrade that is stuck has a Pod more than usual, which may hold the only free node.
        Predicate<Workload> isStuck = Predicate.not(Workload::isServing);
        return Stream.of(
                        stopReplacement(APPLICATION_CONTROLLER),
                        makeRoom(REPO_SERVER, isStuck),
                        restore(REPO_SERVER),
                        makeRoom(SERVER, isStuck),
                        restore(SERVER),
                        stopReplacement(SERVER),
                        stopReplacement(REPO_SERVER),
                        restore(NOTIFICATIONS_CONTROLLER),
                        restore(APPLICATIONSET_CONTROLLER),
                        restore(APPLICATION_CONTROLLER))
                .flatMap(steps -> steps)
                .distinct()
                .toList();
    }

    /** Whether an earlier run has stopped Argo CD's controller, so that no status is kept current to check against. */
    boolean hasBegun() {
        return find(APPLICATION_CONTROLLER)
                .filter(controller -> controller.isMarked() && controller.replicas() == 0)
                .isPresent();
    }

    Optional<Workload> find(ArgoCdComponent component) {
        List<Workload> found =
                workloads.stream().filter(workload -> workload.is(component)).toList();
        if (found.size() > 1) {
            throw new ProblemException(
                    Reason.FAILED_PRECONDITION,
                    "Argo CD has more than one " + component + ": " + found,
                    "Delete the one that is not in use.");
        }
        return found.stream().findFirst();
    }

    @CanIgnoreReturnValue
    private Workload require(ArgoCdComponent component) {
        return find(component)
                .orElseThrow(() -> new ProblemException(
                        Reason.NOT_FOUND,
                        "namespace " + namespace + " has no Deployment or StatefulSet that is Argo CD's " + component,
                        "Name Argo CD's namespace with --namespace. If Argo CD was removed, install it again first."));
    }

    private void requireNoOtherManager() {
        for (Workload workload : workloads) {
            ObjectMeta metadata = workload.metadata();
            if (List.of("plumb", "plumb-controller", "plumb-server", "plumb-repo-server")
                            .contains(metadata.name())
                    && !workload.isReplacement()) {
                throw new ProblemException(
                        Reason.FAILED_PRECONDITION,
                        workload + " is an install of Plumb that plumb switch did not make",
                        "Delete it first, or switch by hand.");
            }
            for (ObjectMeta.OwnerReference owner : metadata.ownerReferences()) {
                if (owner.controller() && ArgoCdComponent.of(workload.object()).isPresent()) {
                    throw new ProblemException(
                            Reason.UNSUPPORTED,
                            workload + " belongs to " + owner.kind() + " " + owner.name()
                                    + ", whose operator would start it again",
                            "Turn Argo CD's components off there, and switch by hand.");
                }
            }
        }
    }

    /**
     * An earlier try is stopped first if none of its Pods became ready, or if Argo CD still serves and the image is to
     * change. A rolling update would keep its Pods until a new one is ready, and under anti-affinity they may hold the only
     * nodes that a new one could have.
     */
    private List<SwitchStep> start(Replacement replacement, ArgoCdComponent component, Workload original) {
        Workload wanted = replacement.of(component, original);
        Predicate<Workload> isSpare = earlier -> earlier.readyReplicas() == 0
                || (original.replicas() > 0 && !earlier.firstImage().equals(wanted.firstImage()));
        return Stream.concat(makeRoom(component, isSpare), Stream.of(new SwitchStep.Start(wanted)))
                .toList();
    }

    private Stream<SwitchStep> makeRoom(ArgoCdComponent component, Predicate<Workload> inTheWay) {
        return workloads.stream()
                .filter(each -> each.replaces(component) && each.replicas() > 0 && inTheWay.test(each))
                .map(SwitchStep.Stop::new);
    }

    private Stream<SwitchStep> stopReplacement(ArgoCdComponent component) {
        return workloads.stream().filter(each -> each.replaces(component)).map(SwitchStep.Stop::new);
    }

    // One that is unmarked has been restored already, but may not serve yet.
    private Stream<SwitchStep> restore(ArgoCdComponent component) {
        return find(component).stream().map(SwitchStep.Restore::new);
    }

    /** A Role or ClusterRole, and its binding to the service accounts of these workloads. */
    private List<SwitchStep> grant(ApiType type, JsonNode rules, List<Workload> holders) {
        String scope = type.namespaced() ? namespace : "";
        String name = type.namespaced() ? "plumb-switch" : "plumb-switch-" + namespace;
        ApiType bindingType = type.namespaced() ? ROLE_BINDING : CLUSTER_ROLE_BINDING;
        ObjectNode binding = Replacement.newObject(bindingType, scope, name);
        binding.putObject("roleRef")
                .put("apiGroup", RBAC)
                .put("kind", type.kind())
                .put("name", name);
        ArrayNode subjects = binding.putArray("subjects");
        List<String> accounts =
                holders.stream().map(Workload::serviceAccount).distinct().toList();
        accounts.forEach(account -> subjects.addObject()
                .put("kind", "ServiceAccount")
                .put("namespace", namespace)
                .put("name", account));
        return List.of(
                new SwitchStep.Apply(
                        type,
                        Replacement.newObject(type, scope, name).set("rules", rules),
                        type.namespaced()
                                ? "for Plumb's settings and Leases"
                                : "by which the API server also lists and watches objects, and impersonates service accounts"),
                new SwitchStep.Apply(bindingType, binding, "which gives it to " + String.join(" and ", accounts)));
    }
}
