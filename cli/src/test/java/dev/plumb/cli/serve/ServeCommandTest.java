package dev.plumb.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.cli.Main;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --repo-server 127.0.0.1:1 --components repo-server             | asks for a repo-server here
        --repo-server 127.0.0.1:1 --local-repos repos                  | --local-repos has no effect
        --repo-server-key key                                          | --repo-server-key has no effect
        --repo-server-key key --components app-controller,repo-server  | --repo-server-key has no effect
        --repo-server-key key --components api-server                  | --repo-server-key has no effect
        """)
    void anOptionThatWouldDoNothingIsRefused(String options, String message, @TempDir Path home) {
        var err = new StringWriter();
        Map<String, String> environment = Map.of(
                "HOME", home.toString(), "KUBECONFIG", home.resolve("absent").toString());

        int exit = Main.run(
                Terminal.of(new StringWriter(), err, environment),
                List.of(("serve --address 127.0.0.1 --metrics-port 0 " + options).split(" ")));

        assertThat(exit).isEqualTo(Exit.ERROR);
        assertThat(err.toString()).contains(message).hasLineCount(1);
    }
}
