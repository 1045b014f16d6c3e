package dev.plumb.controller.kube;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.metrics.Metrics;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Request;

/** The Application that a request is counted for. */
record Requester(String namespace, String name, String project) {
    /** For watches, discovery and whatever else serves many at once. */
    static final Requester NOBODY = new Requester("", "", "");

    // The namespace, the plural and the name. What comes before is the server's own prefix, if it has one.
    private static final Pattern RESOURCE =
            Pattern.compile("/(?:api|apis/[^/]+)/v\\w+/(?:namespaces/([^/]+)/)?([^/]+)(/[^/]+)?(?:/[^/]+)?$");

    void count(String server, Request request, int code) {
        Matcher path = RESOURCE.matcher(request.url().encodedPath());
        boolean isResource = path.find();
        Metrics.KUBE_REQUESTS.increment(
                namespace,
                name,
                project,
                server,
                Integer.toString(code),
                verb(request, isResource && path.group(3) == null),
                isResource ? path.group(2) : "",
                isResource && !name.isEmpty() ? requireNonNullElse(path.group(1), "") : "",
                Boolean.toString(request.url().queryParameter("dryRun") != null));
    }

    private static String verb(Request request, boolean ofCollection) {
        return switch (request.method()) {
            case "POST" -> "Create";
            case "PUT" -> "Update";
            case "PATCH" -> "Patch";
            case "DELETE" -> "Delete";
            default -> request.url().queryParameter("watch") != null ? "Watch" : ofCollection ? "List" : "Get";
        };
    }
}
