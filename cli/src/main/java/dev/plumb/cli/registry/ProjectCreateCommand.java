package dev.plumb.cli.registry;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.backend.Backend;
import dev.plumb.cli.backend.BackendOptions;
import dev.plumb.cli.backend.Saving;
import dev.plumb.cli.option.InputFiles;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "create",
        abbreviateSynopsis = true,
        description = "Store a project made from options, or those of a file. Lists are repeatable.")
final class ProjectCreateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    BackendOptions backend;

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The project.")
    String name = "";

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Start from the projects in this file, or in standard input given -.")
    @Nullable
    Path file;

    @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
    String description = "";

    @Option(
            names = {"-s", "--src"},
            paramLabel = "URL",
            description = "A repository that it may read.")
    List<String> sources = new ArrayList<>();

    @Option(
            names = {"-d", "--dest"},
            paramLabel = "SERVER,NAMESPACE",
            description = "Where it may deploy.")
    List<String> destinations = new ArrayList<>();

    @Option(
            names = "--dest-service-accounts",
            paramLabel = "SERVER,NAMESPACE,ACCOUNT",
            description = "Whom it deploys as.")
    List<String> accounts = new ArrayList<>();

    @Option(
            names = "--allow-cluster-resource",
            paramLabel = "GROUP/KIND[/NAME]",
            description = "A cluster-scoped kind to allow.")
    List<String> clusterAllowed = new ArrayList<>();

    @Option(
            names = "--deny-cluster-resource",
            paramLabel = "GROUP/KIND[/NAME]",
            description = "A cluster-scoped kind to deny.")
    List<String> clusterDenied = new ArrayList<>();

    @Option(
            names = "--allow-namespaced-resource",
            paramLabel = "GROUP/KIND",
            description = "A namespaced kind to allow, denying the rest.")
    List<String> namespacedAllowed = new ArrayList<>();

    @Option(names = "--deny-namespaced-resource", paramLabel = "GROUP/KIND", description = "A namespaced kind to deny.")
    List<String> namespacedDenied = new ArrayList<>();

    @Option(
            names = "--source-namespaces",
            paramLabel = "NAME",
            split = ",",
            description = "Other namespaces that its Applications may be in.")
    List<String> sourceNamespaces = new ArrayList<>();

    @Option(
            names = "--signature-keys",
            paramLabel = "ID",
            split = ",",
            description = "GnuPG keys, one of which must sign each commit.")
    List<String> signatureKeys = new ArrayList<>();

    @Option(names = "--orphaned-resources", description = "Watch for orphans.")
    boolean watchesOrphans;

    @Option(names = "--orphaned-resources-warn", description = "Warn of them too.")
    boolean warnsOfOrphans;

    @Option(names = "--upsert", description = "Change one that exists and differs.")
    boolean upsert;

    ProjectCreateCommand(Terminal terminal) {
        this.terminal = terminal;
        this.backend = new BackendOptions(terminal);
    }

    @Override
    public Integer call() {
        if (name.isEmpty() == (file == null)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "it is not clear which project is meant",
                    "Give either its name or a file with -f.");
        }
        List<ObjectNode> projects = file == null
                ? List.of(ApiType.APP_PROJECT.newObject(new ObjectName("", name)))
                : InputFiles.objects(file, ApiType.APP_PROJECT, AppProject.class, terminal).stream()
                        .map(InputFiles.Found::object)
                        .toList();
        projects.forEach(project -> complete(Json.objectAt(project, "spec")));
        try (Backend open = backend.open()) {
            for (ObjectNode project : projects) {
                Saving.Result result = open.registry().createProject(project, new Saving(upsert, true));
                terminal.out().println("Project " + ObjectName.of(project).name() + " " + result);
            }
            return Exit.OK;
        }
    }

    private void complete(ObjectNode spec) {
        if (!description.isEmpty()) {
            spec.put("description", description);
        }
        add(spec, "sourceRepos", sources, Binder::tree);
        add(spec, "sourceNamespaces", sourceNamespaces, Binder::tree);
        add(spec, "signatureKeys", signatureKeys, id -> Json.object().put("keyID", id));
        add(spec, "destinations", destinations, text -> fields(text, "server", "namespace"));
        add(
                spec,
                "destinationServiceAccounts",
                accounts,
                text -> fields(text, "server", "namespace", "defaultServiceAccount"));
        add(spec, "clusterResourceWhitelist", clusterAllowed, ProjectCreateCommand::kind);
        add(spec, "clusterResourceBlacklist", clusterDenied, ProjectCreateCommand::kind);
        add(spec, "namespaceResourceWhitelist", namespacedAllowed, ProjectCreateCommand::kind);
        add(spec, "namespaceResourceBlacklist", namespacedDenied, ProjectCreateCommand::kind);
        if (watchesOrphans || warnsOfOrphans) {
            Json.objectAt(spec, "orphanedResources").put("warn", warnsOfOrphans);
        }
    }

    private static void add(ObjectNode spec, String field, List<String> values, Function<String, JsonNode> entry) {
        values.forEach(value -> spec.withArrayProperty(field).add(entry.apply(value)));
    }

    private static JsonNode fields(String text, String... names) {
        String[] parts = text.split(",", -1);
        if (parts.length != names.length) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    text + " does not have " + names.length + " parts",
                    "Write it as " + String.join(",", names) + ".");
        }
        ObjectNode entry = Json.object();
        for (int i = 0; i < names.length; i++) {
            entry.put(names[i], parts[i].strip());
        }
        return entry;
    }

    /** A kind alone is of the core group. */
    private static JsonNode kind(String text) {
        String[] parts = (text.contains("/") ? text : "/" + text).split("/", 3);
        return Binder.write(new AppProject.KindPattern(parts[0], parts[1], parts.length > 2 ? parts[2] : ""));
    }
}
