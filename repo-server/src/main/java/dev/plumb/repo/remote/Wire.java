package dev.plumb.repo.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.source.Capabilities;
import dev.plumb.api.source.Manifest;
import dev.plumb.api.source.PathsRead;
import dev.plumb.api.source.RenderHistory;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.text.Digests;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What crosses a link. */
final class Wire {
    /** Agreed on in the TLS handshake. It must change whenever these records change in meaning. */
    static final String PROTOCOL = "plumb-repo/3";

    /**
     * A server still answers clients of these protocols, whose requests only lack fields. A client must not speak them, since
     * such a server would ignore tag prefixes, signature policies or plugins.
     */
    static final List<String> EARLIER_PROTOCOLS = List.of("plumb-repo/2", "plumb-repo/1");

    enum Method {
        DEFINE_SCOPE,
        RENDER,
        CANCEL_RENDER,
        FILES,
        CHANGED_PATHS,
        COMMIT,
        REFS,
        /** The one call from the server: for the destination of a render that is under way. */
        CAPABILITIES
    }

    /** Gives a scope a slot of this link, in place of the one that was there. */
    record Definition(int slot, Scope scope) {}

    /**
     * A time, sent as its age because the two clocks may differ.
     *
     * @param name the same for the same time, so that all who send it get one reading and can share a listing
     */
    record Moment(String name, long ageMicros) {
        static Moment of(Instant time) {
            return new Moment(time.toString(), Math.max(0, ChronoUnit.MICROS.between(time, Instant.now())));
        }
    }

    record Context(int scopeSlot, String project, Moment listedSince, Moment renderedSince) {}

    /**
     * @param wanted for {@link Method#FILES}, the paths whose content to send in place of the list of all paths; for
     *     {@link Method#CHANGED_PATHS}, the commit to compare with
     */
    record Query(Context context, String repoURL, String revision, List<String> wanted) {}

    /**
     * @param held the ids of the contents that the client has, which need not be sent
     * @param archive in base 64, to render in place of the repository; or ""
     */
    record Render(
            Context context,
            long number,
            ObjectName application,
            String destinationNamespace,
            List<Source> sources,
            List<String> revisions,
            RenderHistory history,
            List<String> held,
            String archive) {}

    /** @param render the number of a render that the client no longer wants */
    record Cancellation(long render) {}

    record Paths(List<String> paths) {}

    record Parts(List<Part> parts) {}

    record Part(
            String revision,
            String unverified,
            String contentId,
            @Nullable Content content,
            @Nullable PathsRead pathsRead) {}

    record Content(String type, List<Item> manifests, String digest, List<String> warnings, String plugin) {
        static Content of(Rendered.Content content) {
            List<Item> items = content.manifests().stream()
                    .map(manifest ->
                            new Item(new String(manifest.json(), UTF_8), manifest.origin(), manifest.randomFields()))
                    .toList();
            return new Content(content.type(), items, content.digest(), content.warnings(), content.plugin());
        }

        Rendered.Content decode() {
            List<Manifest> decoded = manifests.stream()
                    .map(item -> new Manifest(Json.parse(item.json()), item.origin(), item.randomFields()))
                    .toList();
            return new Rendered.Content(type, decoded, digest, warnings, plugin);
        }
    }

    record Item(String json, String origin, List<String> randomFields) {}

    /** @param contents in base 64 */
    record FileSet(String commit, List<String> paths, Map<String, String> contents, String unverified) {}

    record CapabilityQuestion(long render, List<String> held) {}

    record CapabilityAnswer(String id, @Nullable Capabilities capabilities) {}

    private Wire() {}

    static String idOf(Record value) {
        return Digests.sha256(Json.bytes(Binder.write(value)));
    }
}
