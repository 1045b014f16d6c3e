package dev.plumb.repo.render;

import dev.plumb.api.Internal;
import dev.plumb.api.config.Durations;
import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.text.Glob;
import dev.plumb.api.yaml.Yaml;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings that bear on rendering.
 *
 * @param directoryBytes of the YAML and JSON files of one directory source
 * @param parallelism how many tools may run at once
 * @param reuseFor how long a render may be reused; zero for as long as its inputs stand
 * @param kustomizePaths further Kustomize programs, by version
 * @param toolMemory the bytes that all running tools together may take; 0 for the default
 * @param pluginVariables globs of the names of this process's environment variables that plugins may see
 * @param pluginExclusions globs of the paths that a config management plugin is not given
 */
public record RenderSettings(
        Yaml.Limits manifests,
        long objects,

        long directoryBytes,
        long chartBytes,
        long artifactBytes,
        Duration toolTimeout,
        int parallelism,
        Duration reuseFor,
        boolean allowsStraySymlinks,
        Set<Tool> enabled,
        List<String> valueFileSchemes,
        List<String> kustomizeOptions,
        Map<String, String> kustomizePaths,
        @Internal long toolMemory,
        @Internal List<String> pluginVariables,
        @Internal List<String> pluginExclusions) {
    public static final String SIZE = "plumb.manifests.max.size";
    public static final String OBJECTS = "plumb.manifests.max.objects";
    public static final String FILE_SIZE = "plumb.manifests.max.file.size";
    public static final String DIRECTORY_SIZE = "reposerver.max.combined.directory.manifests.size";
    public static final String CHART_SIZE = "reposerver.helm.manifest.max.extracted.size";
    public static final String ARTIFACT_SIZE = "reposerver.oci.manifest.max.extracted.size";
    public static final String TIMEOUT = "plumb.render.timeout";

    static final String TOOL_MEMORY = "plumb.render.max.memory";
    private static final String DEPTH = "plumb.manifests.max.depth";
    private static final String KUSTOMIZE_PATH = "kustomize.path.";
    private static final List<String> ALWAYS_SHOWN = List.of("PATH", "HELM_PLUGINS", "HELM_SECRETS_*");
    /** Stands for {@link ToolMemory#defaultLimit()}, which is slow to work out and so waits until a tool runs. */
    private static final long DEFAULT_MEMORY = 0;

    private static final int DEEPEST = 400;
    private static final long GIGABYTE = 1_000_000_000;
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)(?:([kKMGT])(i?))?B?");

    /** With the defaults for the memory of tools, and for plugins. */
    public RenderSettings(
            Yaml.Limits manifests,
            long objects,
            long directoryBytes,
            long chartBytes,
            long artifactBytes,
            Duration toolTimeout,
            int parallelism,
            Duration reuseFor,
            boolean allowsStraySymlinks,
            Set<Tool> enabled,
            List<String> valueFileSchemes,
            List<String> kustomizeOptions,
            Map<String, String> kustomizePaths) {
        this(
                manifests,
                objects,
                directoryBytes,
                chartBytes,
                artifactBytes,
                toolTimeout,
                parallelism,
                reuseFor,
                allowsStraySymlinks,
                enabled,
                valueFileSchemes,
                kustomizeOptions,
                kustomizePaths,
                DEFAULT_MEMORY,
                List.of(),
                List.of());
    }

    public static RenderSettings of(Installation installation) {
        return installation.derive(RenderSettings.class, RenderSettings::read);
    }

    /** The most that Plumb itself parses as one file. */
    public long fileBytes() {
        return manifests.documentBytes();
    }

    /** The part of an environment for a program that the operator added: what sets it up, and what the operator names. */
    @Internal
    public Map<String, String> shownToPlugins(Map<String, String> environment) {
        Map<String, String> shown = new HashMap<>(environment);
        shown.keySet()
                .removeIf(name ->
                        !Glob.TEXT.matchesAny(ALWAYS_SHOWN, name) && !Glob.TEXT.matchesAny(pluginVariables, name));
        return shown;
    }

    long toolMemoryOrDefault() {
        return toolMemory == DEFAULT_MEMORY ? ToolMemory.defaultLimit() : toolMemory;
    }

    /** The error for going over the limit that a key of {@code argocd-cmd-params-cm} sets. */
    public static ProblemException exceeded(String what, String key) {
        return new ProblemException(
                Reason.LIMIT_EXCEEDED, what, "Stay within the limit, or raise " + key + " in argocd-cmd-params-cm.");
    }

    // On a small heap the defaults shrink, so that a limit is met before memory runs out for everybody.
    private static RenderSettings read(Installation installation) {
        Settings parameters = installation.parameters();
        Settings settings = installation.settings();
        long heap = Runtime.getRuntime().maxMemory();
        Yaml.Limits standard = Yaml.Limits.DEFAULT;
        long size = bytes(parameters, SIZE, Math.min(standard.bytes(), heap / 4));
        long file = Math.min(GIGABYTE, bytes(parameters, FILE_SIZE, Math.min(standard.documentBytes(), heap / 12)));
        long depth = count(parameters, DEPTH, standard.depth());
        if (depth > DEEPEST) {
            throw parameters.invalid(DEPTH, "is not between 1 and " + DEEPEST);
        }
        long values = count(parameters, "plumb.manifests.max.values", Math.min(standard.values(), heap / 600));
        int cores = Runtime.getRuntime().availableProcessors();
        long fitting = Math.max(2, Math.min(Math.max(4, cores), heap / 2 / ToolMemory.ORDINARY_RUN));
        long parallelism = parameters.number("reposerver.parallelism.limit", 0);
        return new RenderSettings(
                new Yaml.Limits(size, file, values, (int) depth),
                count(parameters, OBJECTS, 20_000),
                bytes(parameters, DIRECTORY_SIZE, Math.max(size, standard.bytes())),
                bytes(parameters, CHART_SIZE, GIGABYTE),
                bytes(parameters, ARTIFACT_SIZE, GIGABYTE),
                parameters.duration(TIMEOUT, timeoutOfEnvironment()),
                (int) (parallelism > 0 ? Math.min(parallelism, 1000) : fitting),
                parameters.duration("reposerver.repo.cache.expiration", Duration.ZERO),
                parameters.flag("reposerver.allow.oob.symlinks", false),
                Arrays.stream(Tool.values())
                        .filter(tool -> settings.flag(tool.program() + ".enable", true))
                        .collect(Collectors.toUnmodifiableSet()),
                settings.values().containsKey("helm.valuesFileSchemes")
                        ? settings.list("helm.valuesFileSchemes")
                        : List.of("https", "http"),
                Stream.of(settings.text("kustomize.buildOptions").split("\\s+"))
                        .filter(option -> !option.isEmpty())
                        .toList(),
                settings.values().keySet().stream()
                        .filter(key -> key.startsWith(KUSTOMIZE_PATH))
                        .collect(Collectors.toUnmodifiableMap(
                                key -> key.substring(KUSTOMIZE_PATH.length()), settings::text)),
                parameters.text(TOOL_MEMORY).isEmpty() ? DEFAULT_MEMORY : bytes(parameters, TOOL_MEMORY, 0),
                List.of(parameters.text("plumb.render.env").split("[,\\s]+")),
                List.of(parameters.text("reposerver.plugin.tar.exclusions").split("\\s*;\\s*")));
    }

    private static Duration timeoutOfEnvironment() {
        return Optional.ofNullable(System.getenv("ARGOCD_EXEC_TIMEOUT"))
                .flatMap(Durations::parseOrSeconds)
                .orElse(Duration.ofSeconds(90));
    }

    private static long count(Settings settings, String key, long fallback) {
        return orUnlimited(settings.number(key, fallback));
    }

    private static long bytes(Settings settings, String key, long fallback) {
        return orUnlimited(size(settings, key, fallback));
    }

    static long size(Settings settings, String key, long fallback) {
        if (settings.text(key).isEmpty()) {
            return fallback;
        }
        Matcher quantity = QUANTITY.matcher(settings.text(key));
        if (!quantity.matches()) {
            throw settings.invalid(key, "is not a size such as 10M or 1Gi");
        }
        int power =
                quantity.group(2) == null ? 0 : "KMGT".indexOf(quantity.group(2).toUpperCase(Locale.ROOT)) + 1;
        double unit = Math.pow("i".equals(quantity.group(3)) ? 1024 : 1000, power);
        return Math.round(Double.parseDouble(quantity.group(1)) * unit);
    }

    private static long orUnlimited(long limit) {
        return limit <= 0 ? Long.MAX_VALUE : limit;
    }
}
