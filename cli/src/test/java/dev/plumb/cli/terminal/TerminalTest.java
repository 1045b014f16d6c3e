package dev.plumb.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTest {
    @ParameterizedTest
    @CsvSource({"y, true", "Yes, true", "n, false", "'', false"})
    void aPersonIsAskedAlsoWhereTheOutputIsPiped(String answer, boolean confirmed) {
        var err = new StringWriter();
        var terminal = new Terminal(
                new ByteArrayInputStream(answer.getBytes(UTF_8)),
                new PrintWriter(new StringWriter()),
                new PrintWriter(err),
                Map.of(),
                Style.PLAIN,
                true,
                null);

        assertThat(terminal.confirms("Delete?")).isEqualTo(confirmed);
        assertThat(err.toString()).isEqualTo("Delete? [y/N] ");
    }
}
