package dev.plumb.controller.kube;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Where an API server is and how to sign in to it. It can be read again, since tokens expire. */
public final class Kubeconfig {
    private static final Path SERVICE_ACCOUNT_TOKEN = Path.of("/var/run/secrets/kubernetes.io/serviceaccount/token");

    private final String subject;
    private final Supplier<Config> reader;
    private final Config first;

    private Kubeconfig(String subject, Supplier<Config> reader) {
        this.subject = subject;
        this.reader = reader;
        this.first = readAgain();
    }

    /**
     * Reads the file given; else those in KUBECONFIG, else ~/.kube/config, else the Pod's service account.
     *
     * @param context "" for the current one
     */
    public static Kubeconfig load(@Nullable Path file, String context) {
        String wanted = context.isEmpty() ? null : context;
        if (file != null && !Files.isReadable(file)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, "kubeconfig " + file + " cannot be read", "Check its path and permissions.");
        }
        Kubeconfig loaded = file != null
                ? new Kubeconfig("kubeconfig " + file, () -> Config.fromKubeconfig(wanted, file.toFile()))
                : new Kubeconfig("the kubeconfig", () -> Config.autoConfigure(wanted));
        loaded.requireContext(context, file == null && Files.exists(SERVICE_ACCOUNT_TOKEN));
        return loaded;
    }

    /** A kubeconfig document held in memory. */
    public static Kubeconfig of(String subject, JsonNode document) {
        return new Kubeconfig(subject, () -> Config.fromKubeconfig(Json.compact(document)));
    }

    // fabric8 falls back to another context or to the in-cluster URL, which could aim a command at the wrong cluster.
    private void requireContext(String context, boolean inPod) {
        var current = first.getCurrentContext();
        if (!context.isEmpty() && (current == null || !context.equals(current.getName()))) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    subject + " has no context \"" + context + "\"",
                    "List them with: kubectl config get-contexts");
        }
        if (current == null && !inPod) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    subject + " is missing or selects no cluster",
                    "Set KUBECONFIG, or pass --kubeconfig and --context.");
        }
    }

    /** The API server's URL, without a final slash. */
    public String server() {
        return first.getMasterUrl().replaceAll("/+$", "");
    }

    /** The context's namespace, or "default". */
    public String namespace() {
        return requireNonNullElse(first.getNamespace(), "default");
    }

    Config first() {
        return first;
    }

    /** Reads the files again, and runs the credential plugin if there is one. */
    Config readAgain() {
        try {
            return reader.get();
        } catch (KubernetesClientException
                | JacksonException
                | IllegalArgumentException
                | org.snakeyaml.engine.v2.exceptions.YamlEngineException e) {
            // A parser's message quotes the document, which holds credentials.
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    subject + " is malformed, or its credential plugin failed",
                    "Check it with: kubectl config view");
        }
    }
}
