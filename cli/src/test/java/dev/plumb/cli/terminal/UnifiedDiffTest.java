package dev.plumb.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnifiedDiffTest {
    @Test
    void showsChangedLinesWithThreeAroundThem() {
        assertThat(UnifiedDiff.between("a", "1\n2\n3\n4\n5\n", "b", "1\n2\n3\n4\nfive\n"))
                .isEqualTo("--- a\n+++ b\n@@ -2,4 +2,4 @@\n 2\n 3\n 4\n-5\n+five\n");
    }

    @Test
    void showsANewTextAsWhollyAdded() {
        assertThat(UnifiedDiff.between("a", "", "b", "1\n2\n")).isEqualTo("--- a\n+++ b\n@@ -0,0 +1,2 @@\n+1\n+2\n");
    }

    @Test
    void coloursLinesButLetsNoTextSteerTheTerminal() {
        var out = new StringWriter();
        var terminal = new Terminal(
                InputStream.nullInputStream(),
                new PrintWriter(out),
                new PrintWriter(out),
                Map.of(),
                Style.COLOURED,
                false,
                null);
        UnifiedDiff.print(UnifiedDiff.between("a", "", "b", "\u001b[2J"), terminal);
        assertThat(out.toString()).endsWith("\u001b[32m+\\x1b[2J\u001b[0m\n");
    }
}
