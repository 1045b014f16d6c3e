package dev.plumb.server.http;

import dev.plumb.api.problem.Reason;
import io.netty.handler.codec.http.HttpResponseStatus;

/** How each kind of problem is numbered on the wire. */
public final class Statuses {
    private Statuses() {}

    public static int http(Reason reason) {
        return switch (reason) {
            case INVALID_INPUT, FAILED_PRECONDITION -> 400;
            case UNAUTHENTICATED -> 401;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case ALREADY_EXISTS, CONFLICT -> 409;
            case LIMIT_EXCEEDED -> 413;
            case INTERNAL -> 500;
            case UNSUPPORTED -> 501;
            case UNAVAILABLE -> 503;
        };
    }

    /** The words that go with {@link #http}. */
    public static String phrase(Reason reason) {
        return HttpResponseStatus.valueOf(http(reason)).reasonPhrase();
    }

    public static int grpc(Reason reason) {
        return switch (reason) {
            case INVALID_INPUT -> 3;
            case NOT_FOUND -> 5;
            case ALREADY_EXISTS -> 6;
            case FORBIDDEN -> 7;
            case LIMIT_EXCEEDED -> 8;
            case FAILED_PRECONDITION -> 9;
            case CONFLICT -> 10;
            case UNSUPPORTED -> 12;
            case INTERNAL -> 13;
            case UNAVAILABLE -> 14;
            case UNAUTHENTICATED -> 16;
        };
    }
}
