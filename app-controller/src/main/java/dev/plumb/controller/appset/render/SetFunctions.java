package dev.plumb.controller.appset.render;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.template.CallArguments;
import dev.plumb.controller.template.TemplateFunction;
import dev.plumb.controller.template.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The functions that an ApplicationSet's templates have besides Sprig's. */
final class SetFunctions {
    static final Map<String, TemplateFunction> ALL = Map.of(
            "normalize", TemplateFunction.taking(1, a -> Slugs.normalize(a.text(0))),
            "slugify", SetFunctions::slugify,
            "toYaml", TemplateFunction.taking(1, a -> toYaml(a.get(0))),
            "fromYaml", TemplateFunction.taking(1, a -> fromYaml(a.text(0), Json.object(), "a map")),
            "fromYamlArray", TemplateFunction.taking(1, a -> fromYaml(a.text(0), Json.array(), "a list")));

    private SetFunctions() {}

    private static String slugify(CallArguments arguments) {
        int last = arguments.size() - 1;
        return Slugs.slug(
                Slugs.normalize(arguments.text(last)),
                last > 0 ? (int) Math.min(arguments.whole(0), Integer.MAX_VALUE) : Slugs.USUAL_LENGTH,
                last > 1 && !arguments.flag(1) ? Slugs.Cut.ANYWHERE : Slugs.Cut.BETWEEN_WORDS);
    }

    private static String toYaml(@Nullable Object value) {
        String text = Yaml.write(Values.toTree(value));
        return text.substring(0, text.length() - 1);
    }

    private static @Nullable Object fromYaml(String text, JsonNode empty, String expected) {
        JsonNode value = Yaml.read(text, "the text");
        if (value.isMissingNode() || value.isNull()) {
            return Values.of(empty);
        } else if (value.getNodeType() != empty.getNodeType()) {
            throw new ProblemException(Reason.INVALID_INPUT, "the text is not " + expected, "");
        }
        return Values.of(value);
    }
}
