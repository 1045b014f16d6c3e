package dev.plumb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    @TempDir
    Path home;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int run(String line) {
        Map<String, String> environment = Map.of(
                "HOME", home.toString(), "KUBECONFIG", home.resolve("absent").toString());
        return Main.run(Terminal.of(out, err, environment), List.of(line.split(" ")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ap                                    | unknown command ap (did you mean app?)
            app dif x                             | did you mean diff?
            app get                               | NAME
            app list --colour                     | unknown option --colour
            app wait x --timeout soon             | is not a duration
            app wait x --resource web             | is not GROUP:KIND:NAME
            app diff                              | no Application is named
            app diff -f absent.yaml               | absent.yaml does not exist
            app list                              | absent cannot be read
            --context other app list              | absent cannot be read
            app list --server a --core            | --server cannot be combined
            app sync x --preview-changes          | no terminal to ask on
            app delete x --cascade=false -p background | has no meaning
            app create x --dest-name in-cluster   | has no repository
            app create x --repo r --auto-prune    | applies only to automated sync
            app set x                             | no field to set
            proj create x -d server               | server,namespace
            account list                          | not logged in
            """)
    void anErrorIsOneLineAndExitCodeTwo(String line, String message) {
        assertThat(run(line)).isEqualTo(Exit.ERROR);
        assertThat(err.toString()).startsWith("Error: ").contains(message).hasLineCount(1);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void aMistypedOptionDoesNotEchoItsValue() {
        run("repo add url --pasword=hunter2");
        run("repo add url --pasword hunter2");
        assertThat(err.toString()).contains("--pasword").doesNotContain("hunter2");
    }

    @Test
    void verboseAddsTheStackTrace() {
        run("--verbose app diff");
        assertThat(err.toString()).contains("\tat dev.plumb.cli.");
    }

    @Test
    void helpIsOfferedAtEveryLevel() {
        assertThat(List.of(run("--help"), run("help app"), run("app set -h"), run("repo add --help")))
                .containsOnly(Exit.OK);
        assertThat(out.toString())
                .contains("completion", "confirm-deletion", "--kustomize-image", "--ssh-private-key-path");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        run("completion bash");
        Path script = Files.writeString(home.resolve("plumb.bash"), out + """
                offer() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_plumb; echo "${COMPREPLY[*]}"; }
                offer plumb app ro
                offer plumb app sync --pru
                """);
        Process bash = new ProcessBuilder("bash", script.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo("rollback\n--prune\n");
    }
}
