package dev.plumb.server.auth;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.server.http.Exchange;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where a request carries its token. One too long for a cookie is spread over several, the first led by their count. */
public final class SessionCookie {
    private static final String NAME = "argocd.token";
    private static final int PART_LENGTH = 3800;
    private static final int MOST_PARTS = 20;

    private SessionCookie() {}

    /** From gRPC metadata, else the Authorization header, else the cookie; or "". */
    public static String tokenOf(Exchange exchange) {
        String authorization = exchange.header("Authorization");
        if (!exchange.header("token").isEmpty()) {
            return exchange.header("token");
        }
        return authorization.regionMatches(true, 0, "Bearer ", 0, 7)
                ? authorization.substring(7).strip()
                : read(exchange);
    }

    public static void set(Exchange exchange, String token) {
        int parts = (token.length() + PART_LENGTH - 1) / PART_LENGTH;
        if (parts > MOST_PARTS) {
            throw new ProblemException(
                    Reason.LIMIT_EXCEEDED,
                    "the token is too long for a browser to keep",
                    "Have the identity provider send fewer groups.");
        }
        for (int i = 0; i < parts; i++) {
            String part = token.substring(i * PART_LENGTH, Math.min(token.length(), (i + 1) * PART_LENGTH));
            write(exchange, name(i), (i == 0 && parts > 1 ? parts + ":" : "") + part);
        }
    }

    public static void clear(Exchange exchange) {
        for (int i = 0; i < MOST_PARTS; i++) {
            if (i == 0 || !exchange.cookie(name(i)).isEmpty()) {
                write(exchange, name(i), "");
            }
        }
    }

    /** Sets a cookie that scripts cannot read and other sites cannot post with. An empty value removes it. */
    public static void write(Exchange exchange, String name, String value) {
        exchange.addHeader(
                "Set-Cookie",
                name + "=" + value + "; Path=" + (exchange.root().isEmpty() ? "/" : exchange.root())
                        + "; SameSite=Lax; HttpOnly"
                        + (exchange.isSecure() ? "; Secure" : "")
                        + (value.isEmpty() ? "; Max-Age=0" : ""));
    }

    static String read(Exchange exchange) {
        String[] first = exchange.cookie(NAME).split(":", 2);
        if (first.length == 1 || !first[0].matches("\\d{1,2}")) {
            return first[0];
        }
        return first[1]
                + IntStream.range(1, Integer.parseInt(first[0]))
                        .mapToObj(i -> exchange.cookie(name(i)))
                        .collect(Collectors.joining());
    }

    private static String name(int part) {
        return part == 0 ? NAME : NAME + "-" + part;
    }
}
