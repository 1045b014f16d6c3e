package dev.plumb.api.yaml;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;
import tools.jackson.databind.JsonNode;

/** Writes trees as block-style YAML that any reader, of version 1.1 or 1.2, takes the same way. */
final class YamlWriter {
    private static final ImplicitTuple UNTAGGED = new ImplicitTuple(true, true);

    /** Dates, base-60 numbers and the like: strings to kubectl, but not to every reader. */
    private static final Pattern TYPED_ELSEWHERE = Pattern.compile(
            "\\d{4}-\\d\\d?-\\d\\d?([Tt ].*)?|[-+]?\\d[\\d_]*:[\\d:._]+|[-+]?[\\d._]+[eE][-+]?\\d+|0[xob][\\da-fA-F_]+|<<|=");

    /** What a reader would change or refuse unless it is escaped. */
    private static final Pattern NEEDS_ESCAPES =
            Pattern.compile("[\\r\\x{85}\\x{2028}\\x{2029}\\x{FEFF}]|\\A\\n*\\t|\\A\\n+\\z");

    private YamlWriter() {}

    static String write(JsonNode value) {
        var options = new DumperOptions();
        options.setSplitLines(false);
        options.setMaxSimpleKeyLength(1000);
        var text = new StringWriter();
        var emitter = new Emitter(text, options);
        try {
            emitter.emit(new StreamStartEvent(null, null));
            emitter.emit(new DocumentStartEvent(null, null, false, null, null));
            node(emitter, value);
            emitter.emit(new DocumentEndEvent(null, null, false));
            emitter.emit(new StreamEndEvent(null, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void node(Emitter emitter, JsonNode node) throws IOException {
        if (node.isObject()) {
            emitter.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (var entry : node.properties()) {
                scalar(emitter, entry.getKey(), styleOf(entry.getKey()));
                node(emitter, entry.getValue());
            }
            emitter.emit(new MappingEndEvent(null, null));
        } else if (node.isArray()) {
            emitter.emit(new SequenceStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (JsonNode item : node) {
                node(emitter, item);
            }
            emitter.emit(new SequenceEndEvent(null, null));
        } else if (node.isString()) {
            scalar(emitter, node.stringValue(), styleOf(node.stringValue()));
        } else {
            scalar(emitter, node.isNull() || node.isMissingNode() ? "null" : node.asString(), ScalarStyle.PLAIN);
        }
    }

    private static void scalar(Emitter emitter, String text, ScalarStyle style) throws IOException {
        emitter.emit(new ScalarEvent(null, null, UNTAGGED, text, null, null, style));
    }

    // The emitter itself falls back to quotes where the syntax forbids the style that is asked for.
    private static ScalarStyle styleOf(String text) {
        if (NEEDS_ESCAPES.matcher(text).find()) {
            return ScalarStyle.DOUBLE_QUOTED;
        } else if (text.indexOf('\n') >= 0) {
            return ScalarStyle.LITERAL;
        }
        return Scalars.resolve(text).isString()
                        && !TYPED_ELSEWHERE.matcher(text).matches()
                ? ScalarStyle.PLAIN
                : ScalarStyle.DOUBLE_QUOTED;
    }
}
