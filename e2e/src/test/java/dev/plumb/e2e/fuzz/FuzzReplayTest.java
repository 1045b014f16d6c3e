package dev.plumb.e2e.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each parser its seeds, and every input on which {@link Fuzzing} once made it fail. */
class FuzzReplayTest {
    @ParameterizedTest
    @EnumSource
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void everyInputIsTakenOrClearlyRefused(Target target) throws IOException {
        try (Stream<Path> inputs = Files.list(target.inputs())) {
            assertThat(inputs).isNotEmpty().allSatisfy(input -> assertThatCode(
                            () -> target.check(Files.readAllBytes(input)))
                    .doesNotThrowAnyException());
        }
    }
}
