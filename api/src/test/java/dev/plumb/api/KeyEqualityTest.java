package dev.plumb.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.RecordShape;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.ResourceKey;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** These records spell out their equality, which must not leave a component out. */
class KeyEqualityTest {
    @ParameterizedTest
    @ValueSource(classes = {ObjectName.class, GroupKind.class, ResourceKey.class, ApiType.class})
    void everyComponentTellsTwoKeysApart(Class<? extends Record> type) {
        Record empty = Binder.empty(type);
        for (RecordShape.Part part : RecordShape.of(type).parts()) {
            ObjectNode fields = Binder.write(empty)
                    .set(part.name(), Binder.tree(part.type().equals(boolean.class) ? true : "other"));

            assertThat(Binder.read(fields, type))
                    .as(part.name())
                    .isNotEqualTo(empty)
                    .isEqualTo(Binder.read(fields, type))
                    .hasSameHashCodeAs(Binder.read(fields, type));
        }
    }
}
