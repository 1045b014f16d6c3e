package dev.plumb.cli;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.log.Logs;
import dev.plumb.cli.terminal.Exit;
import dev.plumb.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs its command, and turns any failure into one message and exit code 2. */
final class Dispatcher {
    private static final Set<String> SHARED_WITH_VALUE =
            Set.of("--kubeconfig", "--context", "--kube-context", "-n", "--namespace", "--server", "--auth-token");
    private static final Set<String> SHARED_FLAGS = Set.of("--verbose", "--core", "--insecure", "--plaintext");

    private final Terminal terminal;

    Dispatcher(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Only the server logs unasked: any other command says what matters in its own output. */
    static void quietenLogs(List<String> arguments) {
        boolean serves = commandFirst(arguments).indexOf("serve") == 0;
        Logs.setLevel(arguments.contains("--verbose") ? Logs.Level.DEBUG : serves ? Logs.Level.INFO : Logs.Level.OFF);
    }

    int run(List<String> arguments) {
        List<String> words = commandFirst(arguments);
        try {
            return execute(configured(Catalog.load(words, terminal)).parseArgs(words.toArray(String[]::new)));
        } catch (ParameterException e) {
            terminal.error(usageProblem(e));
        } catch (Exception e) {
            terminal.error(Problem.of(e).text());
            if (words.contains("--verbose")) {
                e.printStackTrace(terminal.err());
            }
        } finally {
            terminal.out().flush();
            terminal.err().flush();
        }
        return Exit.ERROR;
    }

    /** Moves the shared options that stand before the command behind it, and reads "help X" as "X --help". */
    private static List<String> commandFirst(List<String> arguments) {
        int start = 0;
        while (start < arguments.size()) {
            String word = arguments.get(start);
            String name = word.split("=", 2)[0];
            if (!SHARED_FLAGS.contains(name) && !SHARED_WITH_VALUE.contains(name)) {
                break;
            }
            start = Math.min(arguments.size(), start + (SHARED_WITH_VALUE.contains(word) ? 2 : 1));
        }
        List<String> words = new ArrayList<>(arguments.subList(start, arguments.size()));
        List<String> shared = new ArrayList<>(arguments.subList(0, start));
        if (words.indexOf("cluster") == 0) {
            // Behind "cluster add", the long name stands for a namespace of the new cluster.
            shared.replaceAll(word -> word.replaceFirst("^--namespace(?==|$)", "-n"));
        }
        words.addAll(words.contains("--") ? words.indexOf("--") : words.size(), shared);
        if (words.indexOf("help") == 0) {
            words.remove(0);
            words.add("--help");
        }
        return words;
    }

    private CommandLine configured(CommandLine line) {
        return line.setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(32)
                .setColorScheme(
                        CommandLine.Help.defaultColorScheme(terminal.style().isColoured() ? Ansi.ON : Ansi.OFF));
    }

    private int execute(ParseResult parsed) throws Exception {
        if (CommandLine.printHelpIfRequested(parsed)) {
            return Exit.OK;
        }
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine last = path.get(path.size() - 1);
        if (last.getCommandSpec().userObject() instanceof Callable<?> command) {
            return command.call() instanceof Integer code ? code : Exit.OK;
        }
        last.usage(terminal.err());
        return Exit.ERROR;
    }

    private static String usageProblem(ParameterException e) {
        String message = e.getCause() instanceof ProblemException known
                ? known.problem().text()
                : requireNonNullElse(e.getMessage(), "invalid arguments");
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // Only the first word, and never its value: what follows a mistyped option may be a password.
            String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
            boolean group = !e.getCommandLine().getSubcommands().isEmpty();
            message = (unmatched.isUnknownOption()
                            ? "unknown option "
                            : group ? "unknown command " : "unexpected argument ")
                    + word
                    + unmatched.getSuggestions().stream()
                            .findFirst()
                            .map(near -> " (did you mean " + near + "?)")
                            .orElse("");
        }
        String help = "See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.";
        return new Problem(Reason.INVALID_INPUT, message, help).text();
    }
}
