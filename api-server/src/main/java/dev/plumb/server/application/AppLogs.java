package dev.plumb.server.application;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.inspect.Inspector;
import dev.plumb.api.inspect.ResourceTree;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.GroupKind;
import dev.plumb.server.call.Call;
import dev.plumb.server.call.Feed;
import dev.plumb.server.http.Parameters;
import dev.plumb.server.rbac.Caller;
import dev.plumb.server.rbac.Refusal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The logs of an Application's Pods. */
public final class AppLogs {
    private static final GroupKind POD = ApiType.POD.groupKind();

    private final AppGuard guard;
    private final AppResources resources;
    private final Inspector inspector;

    public AppLogs(AppGuard guard, AppResources resources, Inspector inspector) {
        this.guard = guard;
        this.resources = resources;
        this.inspector = inspector;
    }

    /**
     * Takes name; podName, or group, kind and resourceName for the Pods beneath a resource; namespace, container,
     * follow, previous, tailLines, sinceSeconds, sinceTime, untilTime, filter and matchCase. Each message has content,
     * timeStamp and podName, and the one that closes the stream has last.
     */
    public Feed open(Call call) {
        Application app = guard.application(call, "get");
        requireLogs(call.caller(), app);
        List<ResourceTree.Node> pods = pods(resources.members(app), call);
        if (pods.isEmpty() && !call.text("podName").isEmpty()) {
            throw AppResources.notAMember("Pod " + call.text("podName"), app);
        }
        long most = guard.installation().settings().number("server.maxPodLogsToRender", 10);
        if (pods.size() > most) {
            throw Call.invalid(
                    pods.size() + " Pods match, which is more than " + most,
                    "Choose fewer, or raise server.maxPodLogsToRender in argocd-cm.");
        }
        String query = query(call);
        Map<String, String> paths = new LinkedHashMap<>();
        pods.forEach(pod -> paths.put(ApiType.POD.path(pod.key().objectName()) + "/log?" + query, pod.name()));
        return new LogFeed(
                inspector.destination(app),
                paths,
                filter(call),
                () -> requireLogs(call.caller(), guard.current(call.caller(), app.key())));
    }

    private void requireLogs(Caller caller, Application app) {
        if (!guard.allowsLogs(caller, app)) {
            throw Refusal.denied();
        }
    }

    private static List<ResourceTree.Node> pods(List<ResourceTree.Node> members, Call call) {
        boolean onePod = !call.text("podName").isEmpty();
        Set<String> reached = members.stream()
                .filter(node -> isEmptyOr(call.text("namespace"), node.namespace()))
                .filter(node -> onePod
                        ? node.key().is(POD) && node.name().equals(call.text("podName"))
                        : isEmptyOr(call.text("group"), node.group())
                                && isEmptyOr(call.text("kind"), node.kind())
                                && isEmptyOr(call.text("resourceName"), node.name()))
                .map(ResourceTree.Node::uid)
                .collect(Collectors.toSet());
        boolean grew = true;
        while (grew) {
            grew = reached.addAll(members.stream()
                    .filter(node -> node.parentRefs().stream().anyMatch(parent -> reached.contains(parent.uid())))
                    .map(ResourceTree.Node::uid)
                    .toList());
        }
        return members.stream()
                .filter(node -> node.key().is(POD) && reached.contains(node.uid()))
                .toList();
    }

    private static boolean isEmptyOr(String asked, String actual) {
        return asked.isEmpty() || asked.equals(actual);
    }

    private static String query(Call call) {
        Map<String, String> query = new TreeMap<>(Map.of(
                "timestamps", "true",
                "follow", Boolean.toString(call.flag("follow", false)),
                "previous", Boolean.toString(call.flag("previous", false)),
                "container", call.text("container"),
                "sinceTime",
                        call.number("sinceTime", "seconds") > 0
                                ? Instant.ofEpochSecond(call.number("sinceTime", "seconds"))
                                        .toString()
                                : call.text("sinceTime")));
        Stream.of("tailLines", "sinceSeconds")
                .filter(name -> call.number(name) > 0)
                .forEach(name -> query.put(name, Long.toString(call.number(name))));
        query.values().removeIf(String::isEmpty);
        return Parameters.encode(query);
    }

    /** Keeps the lines that hold the filter or, where it starts with "!", those that do not. */
    private static LogFeed.Filter filter(Call call) {
        UnaryOperator<String> fold =
                call.flag("matchCase", false) ? text -> text : text -> text.toLowerCase(Locale.ROOT);
        boolean inverse = call.text("filter").startsWith("!");
        String wanted = fold.apply(call.text("filter").substring(inverse ? 1 : 0));
        try {
            return new LogFeed.Filter(
                    line -> wanted.isEmpty() || fold.apply(line).contains(wanted) != inverse,
                    call.text("untilTime").isEmpty()
                            ? Instant.MAX
                            : OffsetDateTime.parse(call.text("untilTime")).toInstant());
        } catch (DateTimeParseException e) {
            throw Call.invalid("untilTime is not a time", "Write it as 2030-01-31T12:00:00Z.");
        }
    }
}
