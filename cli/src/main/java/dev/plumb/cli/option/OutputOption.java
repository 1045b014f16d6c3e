package dev.plumb.cli.option;

import dev.plumb.api.yaml.Yaml;
import dev.plumb.cli.terminal.Terminal;
import picocli.CommandLine.Option;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Whether a result is printed for people or for programs. */
public final class OutputOption {
    public enum Format {
        TABLE,
        WIDE,
        NAME,
        TREE,
        JSON,
        YAML
    }

    private final Terminal terminal;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "json or yaml; for a list also wide or name.")
    Format format = Format.TABLE;

    public OutputOption(Terminal terminal) {
        this.terminal = terminal;
    }

    public Format format() {
        return format;
    }

    /** Whether JSON or YAML was asked for. */
    public boolean isStructured() {
        return format == Format.JSON || format == Format.YAML;
    }

    /** Prints the value as JSON or YAML if either was asked for. Otherwise it lets the command print for people. */
    public void print(JsonNode value, Runnable forPeople) {
        switch (format) {
            case JSON -> terminal.out().println(indented(value));
            case YAML -> terminal.out().print(Yaml.write(value));
            default -> forPeople.run();
        }
    }

    public static String indented(JsonNode value) {
        var indenter = new DefaultIndenter("  ", "\n");
        var printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEmptySeparator("")
                        .withArrayEmptySeparator(""))
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter);
        return JsonMapper.shared().writer().with(printer).writeValueAsString(value);
    }
}
