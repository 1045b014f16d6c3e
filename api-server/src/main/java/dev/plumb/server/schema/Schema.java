package dev.plumb.server.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The messages and methods, read from two resources. There, {@code service NAME} is followed by one indented line of
 * name, request and reply for each method; a star after the request means that the client sends many. Any other line is
 * a message with its fields as {@code number:name:type}, and may go on in lines indented by four.
 *
 * <p>The type is a string unless given; {@code {type}} is a map with string keys. After it, {@code *} makes a list,
 * {@code !} keeps a zero that would otherwise count as absent, and {@code ^} puts a message's fields into the JSON
 * object around it. Numbers from 100 are Plumb's own.
 */
public record Schema(Map<String, Message> messages, Map<String, Method> methods) {
    public enum Shape {
        ONE,
        KEEPS_ZERO,
        INLINE,
        LIST,
        MAP
    }

    public record Member(int number, String name, String type, Shape shape) {
        public boolean isScalar() {
            return Character.isLowerCase(type.charAt(0));
        }
    }

    public record Message(String name, List<Member> members) {}

    public record Method(String service, String name, String request, boolean uploads, String reply) {}

    private static final Pattern MEMBER = Pattern.compile("(\\d+):(\\w+)(?::(\\{?)(\\w+)}?)?([*!^]?)");

    public static Schema load() {
        Map<String, Message> messages = new LinkedHashMap<>();
        Map<String, Method> methods = new LinkedHashMap<>();
        String service = "";
        for (String line : (text("requests.schema") + text("resources.schema"))
                .replaceAll("\\R {4}", " ")
                .lines()
                .toList()) {
            String[] words = line.strip().split(" +");
            if (line.startsWith("service ")) {
                service = words[1];
            } else if (line.startsWith("  ")) {
                methods.put(
                        service + "/" + words[0],
                        new Method(service, words[0], words[1].replace("*", ""), words[1].endsWith("*"), words[2]));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                Message message = new Message(
                        words[0],
                        Arrays.stream(words).skip(1).map(Schema::member).toList());
                if (messages.put(message.name(), message) != null) {
                    throw new IllegalStateException("the schema has two messages named " + message.name());
                }
            }
        }
        return new Schema(messages, methods);
    }

    public Message message(String name) {
        return requireNonNull(messages.get(name), name);
    }

    public Method method(String rpc) {
        return requireNonNull(methods.get(rpc), rpc);
    }

    private static Member member(String word) {
        Matcher parts = MEMBER.matcher(word);
        if (!parts.matches()) {
            throw new IllegalStateException("the schema has a malformed field: " + word);
        }
        Shape shape =
                switch (parts.group(5)) {
                    case "*" -> Shape.LIST;
                    case "!" -> Shape.KEEPS_ZERO;
                    case "^" -> Shape.INLINE;
                    default -> "{".equals(parts.group(3)) ? Shape.MAP : Shape.ONE;
                };
        return new Member(
                Integer.parseInt(parts.group(1)), parts.group(2), requireNonNullElse(parts.group(4), "string"), shape);
    }

    private static String text(String resource) {
        try (InputStream in = requireNonNull(Schema.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
