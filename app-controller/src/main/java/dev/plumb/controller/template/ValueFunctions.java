package dev.plumb.controller.template;

import static dev.plumb.controller.template.TemplateFunction.taking;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.semver.Version;
import dev.plumb.api.semver.VersionRange;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sprig's functions on values of any type: defaults, types, JSON and versions. */
final class ValueFunctions {
    private ValueFunctions() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "default" -> a -> a.get(a.size() > 1 && Values.isTrue(a.get(1)) ? 1 : 0);
            case "empty" -> taking(1, a -> !Values.isTrue(a.get(0)));
            case "coalesce" ->
                a -> a.from(0).stream().filter(Values::isTrue).findFirst().orElse(null);
            case "all" -> a -> a.from(0).stream().allMatch(Values::isTrue);
            case "any" -> a -> a.from(0).stream().anyMatch(Values::isTrue);
            case "ternary" -> taking(3, a -> a.get(a.flag(2) ? 0 : 1));
            case "fail" ->
                taking(1, a -> {
                    throw new Failure(a.text(0));
                });
            case "toString" -> taking(1, a -> Values.print(a.get(0)));
            case "kindOf" -> taking(1, a -> Values.kind(a.get(0)));
            case "kindIs" -> taking(2, a -> a.text(0).equals(Values.kind(a.get(1))));
            case "typeOf" -> taking(1, a -> Values.typeName(a.get(0)));
            case "typeIs", "typeIsLike" -> taking(2, a -> a.text(0).equals(Values.typeName(a.get(1))));
            case "deepCopy" -> taking(1, a -> Values.copy(a.get(0)));
            case "deepEqual" -> taking(2, ValueFunctions::deepEqual);
            case "toJson" -> taking(1, a -> JsonWriter.write(a.get(0), JsonWriter.Style.COMPACT));
            case "toPrettyJson" -> taking(1, a -> JsonWriter.write(a.get(0), JsonWriter.Style.PRETTY));
            case "toRawJson" -> taking(1, a -> JsonWriter.write(a.get(0), JsonWriter.Style.RAW));
            case "mustFromJson" -> taking(1, a -> Values.of(Json.parse(a.text(0))));
            case "fromJson" -> taking(1, a -> fromJsonOrNil(a.text(0)));
            case "semver" -> taking(1, a -> new SemanticVersion(version(a.text(0))));
            case "semverCompare" -> taking(2, a -> range(a.text(0)).contains(version(a.text(1))));
            default -> null;
        };
    }

    private static boolean deepEqual(CallArguments arguments) {
        Values.checkSize(arguments.from(0));
        return Objects.equals(arguments.get(0), arguments.get(1));
    }

    private static @Nullable Object fromJsonOrNil(String text) {
        try {
            return Values.of(Json.parse(text));
        } catch (ProblemException notJson) {
            return null;
        }
    }

    private static Version version(String text) {
        return Version.parse(text).orElseThrow(() -> new Failure("\"" + text + "\" is not a semantic version"));
    }

    private static VersionRange range(String text) {
        return VersionRange.parse(text).orElseThrow(() -> new Failure("\"" + text + "\" is not a version range"));
    }

    private record SemanticVersion(Version version) implements TemplateObject {
        @Override
        public @Nullable TemplateFunction method(String name) {
            return switch (name) {
                case "Major" -> taking(0, a -> version.major());
                case "Minor" -> taking(0, a -> version.minor());
                case "Patch" -> taking(0, a -> version.patch());
                case "Prerelease" -> taking(0, a -> version.prerelease());
                case "Metadata" -> taking(0, a -> version.metadata());
                case "Original" -> taking(0, a -> version.original());
                case "String" -> taking(0, a -> toString());
                case "Compare" -> taking(1, this::compare);
                case "LessThan" -> taking(1, a -> compare(a) < 0);
                case "GreaterThan" -> taking(1, a -> compare(a) > 0);
                case "Equal" -> taking(1, a -> compare(a) == 0);
                default -> null;
            };
        }

        private long compare(CallArguments other) {
            return Integer.signum(version.compareTo(
                    other.typed(0, SemanticVersion.class, "version").version()));
        }

        @Override
        public String typeName() {
            return "*semver.Version";
        }

        @Override
        public String jsonText() {
            return toString();
        }

        @Override
        public String toString() {
            return version.toString();
        }
    }
}
