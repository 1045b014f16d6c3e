package dev.plumb.repo.helm;

import dev.plumb.api.config.Installation;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.repository.Repository;
import dev.plumb.api.source.RenderRequest;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the Secret with which a chart's dependency is fetched. */
final class DependencyCredentials {
    private static final String OCI = "oci://";

    private DependencyCredentials() {}

    /** @param written the dependency's repository: a URL, "@name" or "alias:name" */
    static Repository find(RenderRequest request, String written) {
        Repositories repositories = Repositories.of(request.installation());
        List<Repository> usable = repositories.all().stream()
                .filter(repository -> !repository.type().equals("git") && isPermitted(request, repository))
                .sorted(Comparator.comparing(repository -> repository.project().isEmpty()))
                .toList();
        String alias = written.replaceFirst("^(@|alias:)", "");
        if (!alias.equals(written)) {
            return usable.stream()
                    .filter(repository -> repository.name().equals(alias))
                    .findFirst()
                    .map(repositories::withTemplate)
                    .orElseThrow(
                            () -> new ProblemException(
                                    Reason.NOT_FOUND,
                                    "no Helm repository that project " + request.project() + " may use is named "
                                            + alias,
                                    "Add a repository Secret with type helm and that name, and list its URL in the project's sourceRepos."));
        }
        String url = bare(written);
        Stream<Repository> exact = usable.stream()
                .filter(repository -> bare(repository.url()).equals(url))
                .map(repositories::withTemplate);
        Stream<Repository> templates = repositories.templates().stream()
                .filter(template -> !template.type().equals("git") && Repositories.covers(bare(template.url()), url))
                .filter(template ->
                        isPermitted(request, template) || isPermitted(request, template.with("url", written)));
        Stream<Repository> sameRegistry = usable.stream()
                .filter(repository -> written.startsWith(OCI) && areRelated(bare(repository.url()), url))
                .map(repositories::withTemplate);
        return Stream.of(exact, templates, sameRegistry)
                .flatMap(candidates -> candidates)
                .findFirst()
                .map(repository -> repository.with("url", written))
                .orElse(Repository.anonymous(written));
    }

    private static boolean isPermitted(RenderRequest request, Repository repository) {
        Installation installation = request.installation();
        return (repository.project().isEmpty() || repository.project().equals(request.project()))
                && installation.project(request.project()).isPresent()
                && ProjectRules.of(installation, request.project())
                        .checkSource(repository.url())
                        .isEmpty();
    }

    private static boolean areRelated(String one, String other) {
        return (one + "/").startsWith(other + "/") || (other + "/").startsWith(one + "/");
    }

    private static String bare(String url) {
        return (url.startsWith(OCI) ? url.substring(OCI.length()) : url).replaceFirst("/+$", "");
    }
}
