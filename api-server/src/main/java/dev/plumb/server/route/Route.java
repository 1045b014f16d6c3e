package dev.plumb.server.route;

import dev.plumb.server.auth.SessionCookie;
import dev.plumb.server.auth.Sessions;
import dev.plumb.server.call.Call;
import dev.plumb.server.call.Feed;
import dev.plumb.server.call.Listing;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.rbac.Caller;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * One thing that callers can ask for.
 *
 * @param rpc as in "application.ApplicationService/Get"; the schema gives its request and reply
 * @param bindings how REST reaches it; none where only gRPC does
 */
public record Route(String rpc, List<Binding> bindings, Access access, Handler handler) {
    public enum Access {
        /** Anyone; a bad token counts as none. */
        PUBLIC,
        /** Whoever has a good token, or anyone while anonymous access is on. The handler then checks the policy. */
        GUARDED
    }

    /**
     * @param path with each {field} standing for one segment, and a last {field...} for the rest
     * @param body the field that the body fills; "*" where the body is the request itself, "" where there is none
     */
    public record Binding(String method, String path, String body) {}

    public sealed interface Handler {}

    public record Single(Function<Call, ? extends JsonNode> answer) implements Handler {}

    public record Many(Function<Call, Listing> answer) implements Handler {}

    public record Streamed(Function<Call, Feed> answer) implements Handler {}

    /** Who asks. Throws where this route takes a token that the request does not have. */
    public Caller caller(Sessions sessions, Exchange exchange) {
        return access == Access.PUBLIC
                ? sessions.identifyOrAnonymous(SessionCookie.tokenOf(exchange))
                : sessions.identify(exchange);
    }
}
