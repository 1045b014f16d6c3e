package dev.plumb.server.setup;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.cluster.DeleteOptions;
import dev.plumb.api.cluster.KubeApi;
import dev.plumb.api.cluster.Selection;
import dev.plumb.api.cluster.Subscription;
import dev.plumb.api.config.Installation;
import dev.plumb.api.inspect.Inspector;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.server.auth.Jwt;
import dev.plumb.server.call.Call;
import dev.plumb.server.rbac.Refusal;
import dev.plumb.server.store.HomeWriter;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Replaces the service account token with which a cluster is reached. The old one works until the new one is stored. */
final class TokenRotation {
    private static final String CLAIM = "kubernetes.io/serviceaccount/";
    private static final long PATIENCE_SECONDS = 30;

    private TokenRotation() {}

    /** @param store tries the cluster with its new token, and stores it or throws */
    static void rotate(Cluster cluster, Inspector inspector, Consumer<Cluster> store) {
        Jwt old = oldToken(cluster);
        String namespace = old.text(CLAIM + "namespace");
        String account = old.text(CLAIM + "service-account.name");
        KubeApi kube = inspector.cluster(cluster.server());
        ObjectNode secret = ApiType.SECRET.newObject(new ObjectName(
                namespace, account + "-token-" + UUID.randomUUID().toString().substring(0, 8)));
        Json.objectAt(secret.put("type", "kubernetes.io/service-account-token"), "metadata", "annotations")
                .put("kubernetes.io/service-account.name", account);
        ObjectMeta made = ObjectMeta.of(kube.create(ApiType.SECRET, secret, HomeWriter.OPTIONS));
        try {
            ObjectNode config =
                    Json.parseObject(cluster.configJson()).put("bearerToken", awaitToken(kube, made.objectName()));
            store.accept(Binder.edit(cluster, Cluster.class, json -> json.put("configJson", Json.compact(config))));
        } catch (ProblemException e) {
            // After a write whose outcome is unknown, the new token may be the one in use.
            if (e.reason() != Reason.UNAVAILABLE) {
                kube.delete(ApiType.SECRET, made.objectName(), DeleteOptions.ofUid(made.uid()));
            }
            throw e;
        }
        inspector
                .cluster(cluster.server())
                .delete(
                        ApiType.SECRET,
                        new ObjectName(namespace, old.text(CLAIM + "secret.name")),
                        DeleteOptions.ofUid(""));
    }

    private static Jwt oldToken(Cluster cluster) {
        ProblemException unfit = Call.invalid(
                "cluster " + cluster + " is not reached with the token of a service account's Secret",
                "Add it again with new credentials.");
        try {
            return Optional.of(Jwt.parse(cluster.config().bearerToken()))
                    .filter(token -> !token.text(CLAIM + "secret.name").isEmpty())
                    .orElseThrow(() -> unfit);
        } catch (Refusal malformed) {
            throw unfit;
        }
    }

    private static String awaitToken(KubeApi kube, ObjectName name) {
        CompletableFuture<String> token = new CompletableFuture<>();
        KubeApi.Observer observer = new KubeApi.Observer() {
            @Override
            public void changed(ObjectNode secret) {
                Optional.ofNullable(Installation.Data.of(secret).values().get("token"))
                        .ifPresent(token::complete);
            }

            @Override
            public void deleted(ObjectNode secret) {
                token.complete("");
            }

            @Override
            public void listing() {}

            @Override
            public void listed() {}

            @Override
            public void failed(Problem problem) {}
        };
        try (Subscription unused = kube.watch(
                ApiType.SECRET, Selection.in(name.namespace()).withFields("metadata.name=" + name.name()), observer)) {
            String issued = token.completeOnTimeout("", PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
            if (issued.isEmpty()) {
                throw new ProblemException(
                        Reason.FAILED_PRECONDITION,
                        "the cluster put no token into Secret " + name,
                        "Check its token controller.");
            }
            return issued;
        }
    }
}
