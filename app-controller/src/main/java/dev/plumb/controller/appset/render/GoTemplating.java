package dev.plumb.controller.appset.render;

import dev.plumb.api.config.Settings;
import dev.plumb.controller.template.Escaper;
import dev.plumb.controller.template.GoTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Go templates, each parsed once. */
final class GoTemplating extends Templating {
    private record Located(String place, String text) {}

    private final GoTemplate.Options options;
    private final Map<Located, GoTemplate> parsed = new HashMap<>();

    GoTemplating(List<String> optionStrings, Settings settings) {
        GoTemplate.Options chosen = GoTemplate.Options.of(settings).withFunctions(SetFunctions.ALL);
        for (String option : optionStrings) {
            chosen = chosen.withOption(option);
        }
        options = chosen;
    }

    @Override
    String render(String place, String text, Map<String, Object> parameters, @Nullable Escaper escaper) {
        return parsed.computeIfAbsent(new Located(place, text), key -> GoTemplate.parse(place, text, options))
                .render(parameters, escaper);
    }
}
