package dev.plumb.cli.backend;

import dev.plumb.api.json.Json;
import dev.plumb.cli.rest.RestClient;
import dev.plumb.cli.rest.Route;
import dev.plumb.cli.terminal.Terminal;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A Plumb server, which checks every request against the user's permissions. */
record ServerBackend(Terminal terminal, RestClient rest, String namespace) implements Backend {
    @Override
    public Applications applications() {
        return new ServerApplications(terminal, rest, namespace);
    }

    @Override
    public Registry registry() {
        return new ServerRegistry(rest);
    }

    /** Posts an object to its collection, and tells from what was there before what that did. */
    static Saving.Result save(RestClient rest, Route item, Route collection, JsonNode body) {
        Optional<ObjectNode> before = rest.find(item);
        ObjectNode after = rest.post(collection, body);
        if (before.isEmpty()) {
            return Saving.Result.CREATED;
        }
        boolean same = Stream.of("/spec", "/metadata/labels", "/metadata/annotations", "/metadata/finalizers")
                .allMatch(part -> Json.same(before.get().at(part), after.at(part)));
        return same ? Saving.Result.UNCHANGED : Saving.Result.UPDATED;
    }

    @Override
    public void close() {
        rest.close();
    }
}
