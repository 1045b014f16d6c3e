package dev.plumb.controller.notify;

import static dev.plumb.controller.template.TemplateFunction.taking;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.HelmOptions;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.Freshness;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.controller.template.GoTime;
import dev.plumb.controller.template.TemplateFunction;
import dev.plumb.controller.template.TemplateObject;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The functions under {@code repo}. They speak of the Application's first source. */
record RepoFunctions(
        JsonNode application, Installation installation, Function<RepoQuery, CompletableFuture<CommitInfo>> commits) {
    private static final int PATIENCE_SECONDS = 20;

    Map<String, TemplateFunction> byName() {
        return Map.of(
                "RepoURLToHTTPS", taking(1, a -> toHttps(a.text(0))),
                "FullNameByRepoURL", taking(1, a -> fullName(a.text(0))),
                "QueryEscape",
                        taking(1, a -> URLEncoder.encode(a.text(0), UTF_8)
                                .replace("*", "%2A")
                                .replace("%7E", "~")),
                "GetCommitMetadata", taking(1, a -> commit(a.text(0))),
                "GetAppDetails", taking(0, a -> details()));
    }

    private static String toHttps(String url) {
        String shown = RepoUrls.display(url.strip());
        return "https://"
                + (shown.contains("://")
                        ? shown.replaceFirst("^[^/]*//([^/]*@)?", "")
                        : shown.replaceFirst("^(?:[^@]*@)?([^:]*):/?", "$1/"));
    }

    private static String fullName(String url) {
        return Arrays.stream(toHttps(url).replaceFirst("\\.git/?$", "").split("/"))
                .skip(3)
                .limit(2)
                .collect(Collectors.joining("/"));
    }

    private JsonNode source() {
        JsonNode spec = application.path("spec");
        return spec.path("sources").isEmpty()
                ? spec.path("source")
                : spec.path("sources").path(0);
    }

    private Map<String, Object> commit(String revision) {
        String url = Json.text(source(), "repoURL");
        String project = Variables.projectName(application);
        ProjectRules.of(installation, project).checkSource(url).ifPresent(refusal -> {
            throw new ProblemException(refusal);
        });
        var late = new ProblemException(
                Reason.UNAVAILABLE, "the repository did not answer within " + PATIENCE_SECONDS + " s", "");
        CommitInfo commit = ProblemException.await(
                        commits.apply(new RepoQuery(url, revision, project, installation, Freshness.ANY))
                                .thenApply(Optional::of)
                                .completeOnTimeout(Optional.empty(), PATIENCE_SECONDS, TimeUnit.SECONDS))
                .orElseThrow(() -> late);
        return Map.of(
                "Message",
                commit.message(),
                "Author",
                commit.author(),
                "Date",
                GoTime.at(commit.date()),
                "Tags",
                commit.tags());
    }

    private Map<String, Object> details() {
        JsonNode status = application.path("status");
        return Map.of(
                "Type",
                status.has("sourceTypes")
                        ? Json.text(status.path("sourceTypes").path(0))
                        : Json.text(status, "sourceType"),
                "Helm",
                new HelmDetails(Binder.read(source().path("helm"), HelmOptions.class)),
                "Kustomize",
                Map.of("Images", Binder.readList(Json.at(status, "summary", "images"), String.class)));
    }

    /** What the Application sets. The chart's own values are not read. */
    private record HelmDetails(HelmOptions helm) implements TemplateObject {
        @Override
        public @Nullable TemplateFunction method(String name) {
            return switch (name) {
                case "ValueFiles" -> taking(0, a -> helm.valueFiles());
                case "Values" -> taking(0, a -> helm.values());
                case "Parameters" ->
                    taking(0, a -> helm.parameters().stream()
                            .map(it -> Map.of("Name", it.name(), "Value", it.value()))
                            .toList());
                case "GetParameterValueByName" ->
                    taking(1, a -> helm.parameters().stream()
                            .filter(it -> it.name().equals(a.text(0)))
                            .map(HelmOptions.Parameter::value)
                            .findFirst()
                            .orElse(""));
                case "GetFileParameterPathByName" ->
                    taking(1, a -> helm.fileParameters().stream()
                            .filter(it -> it.name().equals(a.text(0)))
                            .map(HelmOptions.FileParameter::path)
                            .findFirst()
                            .orElse(""));
                default -> null;
            };
        }

        @Override
        public String typeName() {
            return "HelmAppSpec";
        }

        @Override
        public String jsonText() {
            return Json.compact(Binder.write(helm));
        }
    }
}
