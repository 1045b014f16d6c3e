package dev.plumb.controller.plan;

import dev.plumb.api.model.ResourceKey;
import java.util.Comparator;
import java.util.List;

/** The order of kinds within a wave: what others rely on comes first, and custom resources last. */
final class KindOrder {
    private static final List<String> KINDS =
            List.of(("Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget "
                            + "ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition "
                            + "ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod ReplicationController ReplicaSet Deployment "
                            + "HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService AppProject")
                    .split(" "));

    static final Comparator<ResourceKey> KEYS =
            Comparator.<ResourceKey>comparingInt(key -> rank(key.kind())).thenComparing(Comparator.naturalOrder());

    private KindOrder() {}

    private static int rank(String kind) {
        int rank = KINDS.indexOf(kind);
        return rank < 0 ? KINDS.size() : rank;
    }
}
