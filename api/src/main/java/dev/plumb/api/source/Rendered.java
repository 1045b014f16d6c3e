package dev.plumb.api.source;

import dev.plumb.api.Internal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The manifests of an Application: one part per source, in order. */
public record Rendered(List<Part> parts) {

    /**
     * @param revision the commit, chart version or digest that the source resolved to
     * @param unverified why the revision fails the project's signature keys, or ""
     * @param pathsRead null where the content may change though no path does: it draws on the revision itself, or on
     *     another host
     */
    public record Part(
            String revision,
            Content content,
            String unverified,
            @Internal @Nullable PathsRead pathsRead) {
        public Part(String revision, Content content, String unverified) {
            this(revision, content, unverified, null);
        }
    }

    /**
     * What one source rendered to. The cache hands out the same instance for as long as the inputs are the same.
     *
     * @param type Directory, Helm, Kustomize or Plugin; "" for a source that only lends its files
     * @param digest of the manifests, leaving out their random fields: equal content has an equal digest at any commit
     *     and after a restart. Where there are random fields it covers the render's inputs too.
     * @param plugin the name of the config management plugin that rendered it, or ""
     */
    public record Content(
            String type,
            List<Manifest> manifests,
            String digest,
            List<String> warnings,
            @Internal String plugin) {
        public Content(String type, List<Manifest> manifests, String digest, List<String> warnings) {
            this(type, manifests, digest, warnings, "");
        }
    }

    public List<String> revisions() {
        return parts.stream().map(Part::revision).toList();
    }

    public List<Manifest> manifests() {
        return parts.stream()
                .flatMap(part -> part.content().manifests().stream())
                .toList();
    }

    /** The config management plugins that had a part in it, separated by commas. */
    @Internal
    public String plugins() {
        return parts.stream()
                .map(part -> part.content().plugin())
                .filter(name -> !name.isEmpty())
                .collect(Collectors.joining(","));
    }

    /** What all the parts have read, whichever repository it is in. Empty unless each of them can tell. */
    @Internal
    public Optional<PathsRead> pathsRead() {
        List<PathsRead> known =
                parts.stream().map(Part::pathsRead).filter(Objects::nonNull).toList();
        return known.size() < parts.size()
                ? Optional.empty()
                : Optional.of(PathsRead.covering(known.stream().flatMap(read -> read.paths().stream())));
    }

    /** Equal for two renders exactly when they have the same content. */
    public String digest() {
        return parts.stream().map(part -> part.content().digest()).collect(Collectors.joining("+"));
    }
}
