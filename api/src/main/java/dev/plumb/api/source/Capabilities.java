package dev.plumb.api.source;

import java.util.List;

/**
 * What a destination cluster offers to charts.
 *
 * @param kubeVersion such as "1.34.3", without a vendor's suffix; "" leaves it to the tool
 * @param apiVersions each group/version and group/version/Kind, sorted
 */
public record Capabilities(String kubeVersion, List<String> apiVersions) {
    /** For renders that have no cluster. */
    public static final Capabilities NONE = new Capabilities("", List.of());
}
