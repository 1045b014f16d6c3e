package dev.plumb.controller.template;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds Go's and Sprig's functions by name. Each family is a switch, so a function costs nothing until it is used. */
final class Library {
    private static final Set<String> SELECTORS =
            Set.of("index", "get", "dig", "first", "last", "default", "coalesce", "ternary", "set", "unset");

    private static final Set<String> HAVE_MUST_FORMS =
            Set.of(("append push prepend first rest last initial reverse uniq"
                            + " without has slice chunk compact merge mergeOverwrite deepCopy toJson toPrettyJson toRawJson"
                            + " regexMatch regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit")
                    .split(" "));

    private Library() {}

    static @Nullable TemplateFunction find(String name) {
        if (name.startsWith("must") && name.length() > 4 && Character.isUpperCase(name.charAt(4))) {
            String plain = Character.toLowerCase(name.charAt(4)) + name.substring(5);
            if (HAVE_MUST_FORMS.contains(plain)) {
                return find(plain);
            }
        }
        TemplateFunction found = Builtins.find(name);
        found = found != null ? found : StringFunctions.find(name);
        found = found != null ? found : ValueFunctions.find(name);
        found = found != null ? found : ListFunctions.find(name);
        found = found != null ? found : MapFunctions.find(name);
        found = found != null ? found : NumberFunctions.find(name);
        found = found != null ? found : WordFunctions.find(name);
        found = found != null ? found : RegexFunctions.find(name);
        found = found != null ? found : EncodingFunctions.find(name);
        found = found != null ? found : PathFunctions.find(name);
        return found != null ? found : DateFunctions.find(name);
    }

    /** Whether a function's result existed before the call, and so takes no more memory. */
    static boolean onlySelects(String name) {
        return SELECTORS.contains(name);
    }
}
