package dev.plumb.repo.registry;

import dev.plumb.api.model.HelmOptions;
import dev.plumb.api.repository.Repository;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.repo.net.Access;
import org.jspecify.annotations.Nullable;

/** One chart of one repository, on behalf of a request. */
public record ChartQuery(Repository repository, String name, Credentials credentials, RenderRequest request) {
    /** Where the repository's credentials may go when its index points elsewhere. */
    public enum Credentials {
        OWN_HOST,
        ANY_HOST;

        public static Credentials of(@Nullable HelmOptions options) {
            return options != null && options.passCredentials() ? ANY_HOST : OWN_HOST;
        }
    }

    Access access() {
        return Access.of(repository, request.installation());
    }
}
