package dev.plumb.api.project;

import dev.plumb.api.cluster.Cluster;
import dev.plumb.api.model.AppProject;
import dev.plumb.api.model.Application;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.text.Glob;

/** Picks the identity that writes for an Application from its project's {@code destinationServiceAccounts}. */
final class ServiceAccounts {
    private ServiceAccounts() {}

    static String userFor(AppProject project, Cluster cluster, Application app) {
        String namespace = app.spec().destination().namespace();
        for (AppProject.ServiceAccount entry : project.spec().destinationServiceAccounts()) {
            if (!hasValidPatterns(entry)) {
                throw failure(project, "the entry for " + entry.defaultServiceAccount() + " has a malformed pattern");
            }
            if (Glob.TEXT.matches(entry.server(), cluster.server())
                    && Glob.TEXT.matches(entry.namespace(), namespace)) {
                String account = entry.defaultServiceAccount().strip();
                if (!isValidAccount(account)) {
                    throw failure(project, "\"" + account + "\" is not the name of a service account");
                }
                String home = namespace.isEmpty() ? app.metadata().namespace() : namespace;
                return "system:serviceaccount:" + (account.contains(":") ? account : home + ":" + account);
            }
        }
        throw failure(project, "no entry matches server " + cluster.server() + " and namespace '" + namespace + "'");
    }

    static boolean hasValidPatterns(AppProject.ServiceAccount entry) {
        return Glob.TEXT.isValid(entry.server()) && Glob.TEXT.isValid(entry.namespace());
    }

    static boolean isValidAccount(String account) {
        return !account.isBlank() && account.chars().noneMatch(character -> "!*[]{}\\/".indexOf(character) >= 0);
    }

    private static ProblemException failure(AppProject project, String cause) {
        return new ProblemException(
                Reason.FORBIDDEN,
                "failed to find a matching service account to impersonate: " + cause,
                "Correct destinationServiceAccounts in project " + project.name() + ".");
    }
}
