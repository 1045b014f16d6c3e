package dev.plumb.api.model;

import dev.plumb.api.json.Field;
import java.util.List;

/** Fields that do not count as drift on the objects that it selects. */
public record IgnoreDifference(
        String group,
        @Field(required = true) String kind,
        String name,
        String namespace,
        List<String> jsonPointers,
        List<String> jqPathExpressions,
        List<String> managedFieldsManagers) {}
