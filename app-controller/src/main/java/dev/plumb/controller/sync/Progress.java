package dev.plumb.controller.sync;

import dev.plumb.api.model.OperationState;
import dev.plumb.api.model.Phase;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one attempt has come.
 *
 * @param checkAgain set where it waits for something that no watch reports
 */
public record Progress(
        Phase phase,
        String message,
        List<OperationState.ResourceResult> results,
        @Nullable Duration checkAgain) {}
