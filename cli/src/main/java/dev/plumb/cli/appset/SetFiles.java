package dev.plumb.cli.appset;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.cli.option.InputFiles;
import dev.plumb.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that hold ApplicationSets, named with or without {@code -f}. */
final class SetFiles {
    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "A file of ApplicationSets, or - for standard input. Repeatable.")
    List<Path> flagged = new ArrayList<>();

    @Parameters(paramLabel = "FILE", arity = "0..*", description = "The same as -f.")
    List<Path> bare = new ArrayList<>();

    List<InputFiles.Found> read(Terminal terminal) {
        if (flagged.isEmpty() && bare.isEmpty()) {
            throw new ProblemException(Reason.INVALID_INPUT, "no file is named", "Give one with -f.");
        }
        return Stream.concat(flagged.stream(), bare.stream())
                .flatMap(file ->
                        InputFiles.objects(file, ApiType.APPLICATION_SET, ApplicationSet.class, terminal).stream())
                .toList();
    }
}
