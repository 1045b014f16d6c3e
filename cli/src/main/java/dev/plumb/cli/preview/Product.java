package dev.plumb.cli.preview;

import dev.plumb.api.problem.Problem;
import dev.plumb.api.source.Manifest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one definition comes to on one side.
 *
 * @param manifests empty where it was not rendered
 * @param children the Applications and ApplicationSets among them, or those that a set generates
 * @param failure why there is nothing
 */
record Product(
        List<Manifest> manifests,
        List<Definition> children,
        @Nullable Problem failure) {
    static final Product NOTHING = new Product(List.of(), List.of(), null);

    static Product failed(Throwable cause) {
        return new Product(List.of(), List.of(), Problem.of(cause));
    }
}
