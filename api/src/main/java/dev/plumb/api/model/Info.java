package dev.plumb.api.model;

import dev.plumb.api.json.Field;

/** A note for people, on an Application or an operation. */
public record Info(
        @Field(required = true) String name,
        @Field(required = true) String value) {}
