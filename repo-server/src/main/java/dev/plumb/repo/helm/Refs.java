package dev.plumb.repo.helm;

import dev.plumb.api.model.HelmOptions;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code $name/} by which a value file is taken from another source. */
public final class Refs {
    private static final Pattern LEADING = Pattern.compile("\\$(?!ARGOCD_(?:APP|ENV)_)([a-zA-Z0-9_-]+)/");

    private Refs() {}

    /** The refs that a chart's options use. */
    public static Set<String> usedBy(HelmOptions options) {
        return Stream.concat(
                        options.valueFiles().stream(),
                        options.fileParameters().stream().map(HelmOptions.FileParameter::path))
                .flatMap(path -> nameIn(path).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    static Optional<String> nameIn(String path) {
        Matcher ref = LEADING.matcher(path);
        return ref.lookingAt() ? Optional.of(ref.group(1)) : Optional.empty();
    }
}
