package dev.plumb.e2e.api;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.server.http.Parameters;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps cookies and follows redirects, which is all that signing in asks of a browser. */
final class Browser {
    record Page(URI address, int status, String text) {
        /** The hidden fields of its forms. */
        Map<String, String> hiddenFields() {
            Map<String, String> fields = new HashMap<>();
            Pattern.compile("type=\"hidden\" name=\"(\\w+)\" value=\"([^\"]*)\"")
                    .matcher(text)
                    .results()
                    .forEach(field -> fields.put(field.group(1), field.group(2)));
            return fields;
        }
    }

    final Map<String, String> cookies = new TreeMap<>();
    final List<URI> visited = new ArrayList<>();

    @CanIgnoreReturnValue
    Page open(String url) {
        return send(HttpRequest.newBuilder(URI.create(url)));
    }

    @CanIgnoreReturnValue
    Page submit(String url, Map<String, String> form) {
        return send(HttpRequest.newBuilder(URI.create(url))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(Parameters.encode(form))));
    }

    private Page send(HttpRequest.Builder request) {
        request.header(
                "Cookie", cookies.entrySet().stream().map(Object::toString).collect(Collectors.joining("; ")));
        var reply = Api.HTTP
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        visited.add(reply.uri());
        reply.headers().allValues("Set-Cookie").stream()
                .map(cookie -> cookie.split(";")[0].split("=", 2))
                .forEach(pair -> cookies.put(pair[0], pair[1]));
        cookies.values().removeIf(String::isEmpty);
        return reply.headers()
                .firstValue("Location")
                .map(next -> open(reply.uri().resolve(next).toString()))
                .orElseGet(() -> new Page(reply.uri(), reply.statusCode(), reply.body()));
    }
}
