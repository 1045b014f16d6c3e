package dev.plumb.repo.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.DirectoryOptions;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.yaml.FileText;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.repo.render.Command;
import dev.plumb.repo.render.ManifestCollector;
import dev.plumb.repo.render.Plan;
import dev.plumb.repo.render.RenderContext;
import dev.plumb.repo.render.RenderSettings;
import dev.plumb.repo.render.Tool;
import dev.plumb.repo.render.TreeView;
import dev.plumb.repo.render.Workspace;
import dev.plumb.repo.tree.SourceTree.Entry;
import dev.plumb.repo.tree.TreePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Gathers what the Jsonnet files of one source import, and words the commands that evaluate them. */
final class JsonnetPlanner {
    private static final Pattern VARIABLE_NAME = Pattern.compile("[^-=][^=]*");

    private final RenderContext context;
    private final TreeView view;
    private final Workspace workspace;
    private final Path program;
    private final List<String> arguments = new ArrayList<>();

    /** In the order in which they are searched: the last library first, the source directory last. */
    private final Deque<String> libraries = new ArrayDeque<>();

    private final Set<String> scanned = new HashSet<>();

    JsonnetPlanner(RenderContext context, Workspace workspace, Entry directory, DirectoryOptions.Jsonnet options) {
        this.context = context;
        this.view = context.own();
        this.workspace = workspace;
        this.program = context.program(Tool.JSONNET);
        addLibrary(directory.path());
        options.libs()
                .forEach(library ->
                        addLibrary(TreeView.inside("", library.replaceFirst("^/+", ""), "the Jsonnet library")));
        options.extVars().forEach(variable -> addVariable("--ext-", variable));
        options.tlas().forEach(variable -> addVariable("--tla-", variable));
    }

    List<String> arguments() {
        return arguments;
    }

    String identity() {
        return context.identityOf(program);
    }

    Plan.Work evaluate(String path) {
        workspace.add(view, path, Workspace.Form.TEXT).ifPresent(file -> scanAll(path, file));
        List<String> all =
                Stream.concat(arguments.stream(), Stream.of("./" + path)).toList();
        Command command = new Command("jsonnet " + path, program, view.mounted(""), all, Map.of());
        RenderSettings settings = context.settings();
        return (tools, output) -> collect(tools.run(command), path, settings, output);
    }

    private static void collect(Path result, String path, RenderSettings settings, ManifestCollector output)
            throws IOException {
        if (Files.size(result) > settings.fileBytes()) {
            throw RenderSettings.exceeded(
                    path + " gave more than " + settings.fileBytes() + " bytes", RenderSettings.FILE_SIZE);
        }
        output.expect(Files.size(result));
        Yaml.readEachJson(
                FileText.decode(Files.readAllBytes(result)), path + " as rendered", settings.manifests(), document -> {
                    JsonNode value = document.value();
                    for (JsonNode object :
                            value.isArray() ? value : Json.array().add(value)) {
                        output.add(object, path, field -> path);
                    }
                });
    }

    private void addLibrary(String path) {
        workspace.add(view, path, Workspace.Form.EXACT);
        libraries.addFirst(path);
        arguments.addAll(List.of("--jpath", "./" + path));
    }

    private void addVariable(String option, DirectoryOptions.Variable variable) {
        String name = context.expand(variable.name());
        String value = context.expand(variable.value());
        if (!VARIABLE_NAME.matcher(name).matches()) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "\"" + name + "\" cannot name a Jsonnet variable",
                    "Use a name without = or a leading -.");
        }
        arguments.addAll(List.of(option + (variable.code() ? "code" : "str"), name + "=" + value));
        if (variable.code()) {
            importsOf("the Jsonnet variable " + name, "", value).forEach(this::scanAll);
        }
    }

    private void scanAll(String path, Entry file) {
        Deque<Map.Entry<String, Entry>> ahead = new ArrayDeque<>(List.of(Map.entry(path, file)));
        while (!ahead.isEmpty()) {
            var next = ahead.removeFirst();
            // An import is relative to the name under which its file was reached, which may be a symlink's.
            String folder =
                    view.find(TreePaths.parent(next.getKey())).map(Entry::path).orElse("");
            if (scanned.add(folder + "\n" + next.getValue().path())) {
                // A file that is also imported for its bytes is not rewritten, so the program may see either text.
                byte[] saved = view.bytes(next.getValue());
                Stream.of(saved, FileText.asPlainUtf8(saved))
                        .map(bytes -> new String(bytes, UTF_8))
                        .distinct()
                        .forEach(code -> ahead.addAll(
                                importsOf(next.getValue().path(), folder, code).entrySet()));
            }
        }
    }

    /** Adds all that some code imports, and gives those files that are code themselves. */
    private Map<String, Entry> importsOf(String subject, String folder, String code) {
        Map<String, Entry> imported = new LinkedHashMap<>();
        try {
            for (JsonnetImports.Import wanted : JsonnetImports.in(code)) {
                locate(folder, wanted.path(), wanted.isCode() ? Workspace.Form.TEXT : Workspace.Form.EXACT)
                        .filter(found -> wanted.isCode())
                        .ifPresent(found -> imported.put(found.getKey(), found.getValue()));
            }
        } catch (ProblemException e) {
            throw new ProblemException(e.problem().about(subject), e);
        }
        return imported;
    }

    private Optional<Map.Entry<String, Entry>> locate(String folder, String path, Workspace.Form form) {
        if (!path.startsWith("/")) {
            for (String base :
                    Stream.concat(Stream.of(folder), libraries.stream()).toList()) {
                String candidate = TreePaths.child(base, path);
                Optional<Entry> file = workspace.add(view, candidate, form).filter(Entry::isFile);
                if (file.isPresent()) {
                    return Optional.of(Map.entry(candidate, file.get()));
                }
            }
        }
        // The program goes on to search system folders, from which such a path could reach anything.
        if (path.startsWith("/") || ("/" + path).contains("/../")) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "the import " + path + " names no file inside the repository",
                    "Correct its path.");
        }
        return Optional.empty();
    }
}
