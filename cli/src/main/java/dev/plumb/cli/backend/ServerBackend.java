package dev.plumb.cli.backend;

import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.cli.rest.RestClient;
import dev.plumb.cli.rest.Route;
import dev.plumb.cli.terminal.Terminal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        return written(before.get()).equals(written(after)) ? Saving.Result.UNCHANGED : Saving.Result.UPDATED;
    }

    /** The parts of an object that people write, and that no controller changes meanwhile. */
    private static List<Object> written(ObjectNode object) {
        ObjectMeta metadata = ObjectMeta.of(object);
        Map<String, String> annotations = new HashMap<>(metadata.annotations());
        annotations.keySet().removeIf(key -> key.startsWith(Names.STATE_PREFIX));
        return List.of(object.path("spec"), metadata.labels(), annotations);
    }

    @Override
    public void close() {
        rest.close();
    }
}
