package dev.plumb.cli.registry;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.WriteOptions;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.backend.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The service account through which Plumb manages another cluster. Its objects have the names that Argo CD gives them. */
record ManagerAccount(KubeApi kube, ObjectName account) {
    static final String NAME = "argocd-manager";

    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final ApiType SERVICE_ACCOUNT = new ApiType("", "v1", "ServiceAccount", "serviceaccounts", true);
    private static final ApiType ROLE = new ApiType(RBAC, "v1", "Role", "roles", true);
    private static final ApiType ROLE_BINDING = new ApiType(RBAC, "v1", "RoleBinding", "rolebindings", true);
    private static final ApiType CLUSTER_ROLE = new ApiType(RBAC, "v1", "ClusterRole", "clusterroles", false);
    private static final ApiType CLUSTER_ROLE_BINDING =
            new ApiType(RBAC, "v1", "ClusterRoleBinding", "clusterrolebindings", false);
    private static final WriteOptions WRITER = WriteOptions.by("plumb");
    private static final Duration TOKEN_PATIENCE = Duration.ofSeconds(30);
    private static final Duration TOKEN_POLL = Duration.ofMillis(100);

    /** Makes the account, with every right in these namespaces or, given none, in the whole cluster. */
    void install(List<String> namespaces) {
        kube.apply(SERVICE_ACCOUNT, SERVICE_ACCOUNT.newObject(account), WRITER);
        if (namespaces.isEmpty()) {
            grant(CLUSTER_ROLE, CLUSTER_ROLE_BINDING, "");
        }
        namespaces.forEach(namespace -> grant(ROLE, ROLE_BINDING, namespace));
    }

    private void grant(ApiType roleType, ApiType bindingType, String namespace) {
        String roleName = account.name() + "-role";
        JsonNode anything = Json.array().add("*");
        ObjectNode role = roleType.newObject(new ObjectName(namespace, roleName));
        ArrayNode rules = role.putArray("rules");
        rules.addObject().set("apiGroups", anything).set("resources", anything).set("verbs", anything);
        if (namespace.isEmpty()) {
            rules.addObject().set("nonResourceURLs", anything).set("verbs", anything);
        }
        kube.apply(roleType, role, WRITER);
        ObjectNode binding = bindingType.newObject(new ObjectName(namespace, roleName + "-binding"));
        binding.putObject("roleRef")
                .put("apiGroup", RBAC)
                .put("kind", roleType.kind())
                .put("name", roleName);
        binding.putArray("subjects")
                .addObject()
                .put("kind", SERVICE_ACCOUNT.kind())
                .put("namespace", account.namespace())
                .put("name", account.name());
        kube.apply(bindingType, binding, WRITER);
    }

    /** A token that does not expire. The cluster writes it into a Secret that asks for one. */
    String token() {
        if (kube.get(SERVICE_ACCOUNT, account).isEmpty()) {
            throw new ProblemException(
                    Reason.NOT_FOUND,
                    "ServiceAccount " + account + " does not exist",
                    "Create it, or leave out --service-account.");
        }
        var name = new ObjectName(account.namespace(), account.name() + "-long-lived-token");
        ObjectNode secret = ApiType.SECRET.newObject(name).put("type", "kubernetes.io/service-account-token");
        Json.objectAt(secret, "metadata", "annotations").put("kubernetes.io/service-account.name", account.name());
        kube.apply(ApiType.SECRET, secret, WRITER);
        for (Deadline deadline = Deadline.in(TOKEN_PATIENCE);
                deadline.nanosLeft() > 0;
                LockSupport.parkNanos(TOKEN_POLL.toNanos())) {
            String token = kube.get(ApiType.SECRET, name)
                    .map(stored -> Installation.Data.of(stored).get("token"))
                    .orElse("");
            if (!token.isEmpty()) {
                return token;
            }
        }
        throw new ProblemException(
                Reason.UNAVAILABLE,
                "Secret " + name + " was given no token",
                "Check the cluster's controller manager, or use --exec-command.");
    }
}
