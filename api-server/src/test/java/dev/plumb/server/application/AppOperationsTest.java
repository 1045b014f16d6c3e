package dev.plumb.server.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.Names;
import dev.plumb.api.model.ObjectMeta;
import dev.plumb.server.call.Call;
import dev.plumb.server.rbac.Caller;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppOperationsTest {
    private static final ObjectMeta HOLDING = ObjectMeta.of(Json.parse(
            "{\"metadata\": {\"name\": \"shop\", \"annotations\": {\"" + Names.PAUSED_DELETION + "\": \"held\"}}}"));

    @ParameterizedTest
    @ValueSource(strings = {"", "earlier"})
    void whoeverSawOtherDeletionsOrNoneApprovesNothing(String seen) {
        assertThatThrownBy(() -> AppOperations.approval(Call.of(Caller.ANONYMOUS, "digest", seen), HOLDING))
                .hasMessageContaining("other deletions are waiting");
    }

    @Test
    void theHeldDeletionsAreApprovedByTheirDigestOrWithoutOne() {
        assertThat(List.of(Call.of(Caller.ANONYMOUS, "digest", "held"), Call.of(Caller.ANONYMOUS)))
                .map(call ->
                        ObjectMeta.of(AppOperations.approval(call, HOLDING)).annotation(Names.APPROVED_DELETION))
                .containsExactly("held", "held");
    }
}
