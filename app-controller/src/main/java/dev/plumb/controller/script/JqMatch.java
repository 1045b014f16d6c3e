package dev.plumb.controller.script;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.text.Regex;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Version;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/** What jq's test, match and capture rest on, in Go's syntax and linear time. The library's own backtracks. */
final class JqMatch implements Function {
    /** The arguments are the expression, its flags, and whether to answer only true or false. */
    @Override
    public void apply(
            Scope scope, List<Expression> args, JsonNode in, @Nullable Path path, PathOutput out, Version version)
            throws JsonQueryException {
        if (!in.isTextual()) {
            throw new JsonQueryException("only a string can be matched");
        }
        args.get(0).apply(scope, in, regex -> args.get(1)
                .apply(scope, in, flags -> args.get(2).apply(scope, in, onlyTest -> {
                    String options = flags.isTextual() ? flags.asText() : "";
                    Matcher matcher = compile(regex.asText(), options).matcher(in.asText());
                    out.emit(
                            onlyTest.asBoolean()
                                    ? BooleanNode.valueOf(matcher.find())
                                    : matches(scope, matcher, options),
                            null);
                })));
    }

    private static Pattern compile(String regex, String options) throws JsonQueryException {
        try {
            return Regex.compile((options.contains("i") ? "(?i)" : "") + regex);
        } catch (ProblemException e) {
            throw new JsonQueryException(e);
        }
    }

    private static ArrayNode matches(Scope scope, Matcher matcher, String options) {
        ArrayNode all = scope.getObjectMapper().createArrayNode();
        while ((all.isEmpty() || options.contains("g")) && matcher.find()) {
            JqMeter.budget().step();
            ArrayNode captures = describe(all.addObject(), matcher, 0).putArray("captures");
            for (int group = 1; group <= matcher.groupCount(); group++) {
                describe(captures.addObject(), matcher, group).putNull("name");
            }
            matcher.pattern().namedGroups().forEach((name, group) -> ((ObjectNode) captures.get(group - 1))
                    .put("name", name));
        }
        return all;
    }

    private static ObjectNode describe(ObjectNode into, Matcher matcher, int group) {
        return into.put("offset", matcher.start(group))
                .put("length", matcher.end(group) - matcher.start(group))
                .put("string", matcher.group(group));
    }
}
