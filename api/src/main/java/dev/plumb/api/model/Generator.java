package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import dev.plumb.api.text.LabelSelector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One source of an ApplicationSet's parameters. What Plumb stores but cannot run is a plain tree, and so is each
 * generator's own partial {@code template}.
 */
public record Generator(
        @Nullable Elements list,
        @Nullable Git git,
        @Nullable ClusterSecrets clusters,
        @Nullable Matrix matrix,
        @Nullable Merge merge,
        @Nullable PullRequests pullRequest,
        @Nullable ScmProvider scmProvider,
        @Nullable Plugin plugin,
        @Nullable ObjectNode clusterDecisionResource,
        LabelSelector.Spec selector) {
    public record Elements(List<ObjectNode> elements, String elementsYaml, ObjectNode template) {}

    public record Git(
            @Field(required = true) String repoURL,
            @Field(required = true) String revision,
            List<PathPattern> directories,
            List<PathPattern> files,
            String pathParamPrefix,
            @Nullable Long requeueAfterSeconds,
            Map<String, String> values,
            ObjectNode template) {}

    public record PathPattern(@Field(required = true) String path, boolean exclude) {}

    public record ClusterSecrets(
            LabelSelector.Spec selector, boolean flatList, Map<String, String> values, ObjectNode template) {}

    /** The children are trees, since a schema cannot hold itself. */
    public record Matrix(@Field(required = true) List<ObjectNode> generators, ObjectNode template) {}

    public record Merge(
            @Field(required = true) List<ObjectNode> generators,
            @Field(required = true) List<String> mergeKeys,
            ObjectNode template) {}

    public record Plugin(
            @Field(required = true) ConfigMapName configMapRef,
            PluginInput input,
            @Nullable Long requeueAfterSeconds,
            Map<String, String> values,
            ObjectNode template) {}

    public record ConfigMapName(@Field(required = true) String name) {}

    public record PluginInput(ObjectNode parameters) {}

    public record SecretKey(
            @Field(required = true) String secretName,
            @Field(required = true) String key) {}

    public record ConfigMapKey(
            @Field(required = true) String configMapName,
            @Field(required = true) String key) {}

    public record PullRequests(
            @Nullable GitHubRepository github,
            @Nullable GitLabProject gitlab,
            @Nullable GiteaRepository gitea,
            @Nullable ObjectNode bitbucket,
            @Nullable ObjectNode bitbucketServer,
            @Nullable ObjectNode azuredevops,
            List<PullRequestFilter> filters,
            boolean continueOnRepoNotFoundError,
            @Nullable Long requeueAfterSeconds,
            Map<String, String> values,
            ObjectNode template) {}

    public record PullRequestFilter(String branchMatch, String targetBranchMatch, String titleMatch) {}

    public record GitHubRepository(
            @Field(required = true) String owner,
            @Field(required = true) String repo,
            String api,
            @Nullable SecretKey tokenRef,
            String appSecretName,
            List<String> labels) {}

    public record GitLabProject(
            @Field(required = true) String project,
            String api,
            @Nullable SecretKey tokenRef,
            @Nullable ConfigMapKey caRef,
            boolean insecure,
            String pullRequestState,
            List<String> labels) {}

    public record GiteaRepository(
            @Field(required = true) String owner,
            @Field(required = true) String repo,
            @Field(required = true) String api,
            @Nullable SecretKey tokenRef,
            boolean insecure,
            List<String> labels) {}

    public record ScmProvider(
            @Nullable GitHubOrganization github,
            @Nullable GitLabGroup gitlab,
            @Nullable GiteaOwner gitea,
            @Nullable ObjectNode bitbucket,
            @Nullable ObjectNode bitbucketServer,
            @Nullable ObjectNode azureDevOps,
            @Nullable ObjectNode awsCodeCommit,
            List<RepositoryFilter> filters,
            String cloneProtocol,
            @Nullable Long requeueAfterSeconds,
            Map<String, String> values,
            ObjectNode template) {}

    public record RepositoryFilter(
            String repositoryMatch,
            String labelMatch,
            String branchMatch,
            List<String> pathsExist,
            List<String> pathsDoNotExist) {}

    public record GitHubOrganization(
            @Field(required = true) String organization,
            String api,
            @Nullable SecretKey tokenRef,
            String appSecretName,
            boolean allBranches) {}

    public record GitLabGroup(
            @Field(required = true) String group,
            String api,
            @Nullable SecretKey tokenRef,
            @Nullable ConfigMapKey caRef,
            boolean insecure,
            boolean allBranches,
            boolean includeSubgroups,
            @Nullable Boolean includeSharedProjects,
            String topic) {}

    public record GiteaOwner(
            @Field(required = true) String owner,
            @Field(required = true) String api,
            @Nullable SecretKey tokenRef,
            boolean insecure,
            boolean allBranches) {}
}
