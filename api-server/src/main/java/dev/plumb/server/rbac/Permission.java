package dev.plumb.server.rbac;

import dev.plumb.api.model.ObjectName;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.DefaultProject;
import java.util.List;

/**
 * One action on one object, in a policy's words.
 *
 * @param project whose roles have a say; "" for none
 */
public record Permission(String resource, String action, String object, String project) {
    public static final String APPLICATIONS = "applications";
    public static final String APPLICATION_SETS = "applicationsets";
    public static final String LOGS = "logs";
    static final String PROJECTS = "projects";
    public static final String REPOSITORIES = "repositories";
    public static final String CLUSTERS = "clusters";
    public static final String ACCOUNTS = "accounts";

    static final List<String> PROJECT_SCOPED =
            List.of(APPLICATIONS, APPLICATION_SETS, REPOSITORIES, CLUSTERS, LOGS, "exec");
    private static final List<String> UNSCOPED =
            List.of(PROJECTS, ACCOUNTS, "write-repositories", "certificates", "gpgkeys", "extensions");

    /** On an Application, its logs, or an ApplicationSet. */
    public static Permission on(
            String resource, String action, String project, ObjectName name, String controlNamespace) {
        String within = name.namespace().equals(controlNamespace) ? name.name() : name.toString();
        return scoped(resource, action, project.isEmpty() ? DefaultProject.NAME : project, within);
    }

    /** On something that belongs to a project or, given "", to none. */
    public static Permission scoped(String resource, String action, String project, String name) {
        return new Permission(resource, action, project.isEmpty() ? name : project + "/" + name, project);
    }

    public static Permission onProject(String action, String project) {
        return new Permission(PROJECTS, action, project, project);
    }

    /** As a person asks about it. */
    public static Permission parse(String resource, String action, String object) {
        if (!PROJECT_SCOPED.contains(resource) && !UNSCOPED.contains(resource)) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "policies know no resource \"" + resource + "\"",
                    "Use one of " + String.join(", ", PROJECT_SCOPED) + ", " + String.join(", ", UNSCOPED) + ".");
        }
        boolean scoped = PROJECT_SCOPED.contains(resource) && object.contains("/");
        return resource.equals(PROJECTS)
                ? onProject(action, object)
                : new Permission(resource, action, object, scoped ? object.substring(0, object.indexOf('/')) : "");
    }

    public Permission withAction(String other) {
        return new Permission(resource, other, object, project);
    }
}
