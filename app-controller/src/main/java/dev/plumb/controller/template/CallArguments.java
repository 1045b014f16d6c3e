package dev.plumb.controller.template;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arguments of one call. The typed readers refuse a value of another type, as Go does. */
public final class CallArguments {
    private final List<@Nullable Object> values;
    private final Runnable timeCheck;

    public CallArguments(List<@Nullable Object> values) {
        this(values, () -> {});
    }

    CallArguments(List<@Nullable Object> values, Runnable timeCheck) {
        this.values = values;
        this.timeCheck = timeCheck;
    }

    /** Fails once the render's time is up. For a function whose work the size of its arguments does not bound. */
    void checkTime() {
        timeCheck.run();
    }

    public int size() {
        return values.size();
    }

    public @Nullable Object get(int index) {
        if (index < 0 || index >= values.size()) {
            throw new Failure("too few arguments: got " + values.size());
        }
        return values.get(index);
    }

    public String text(int index) {
        return typed(index, String.class, "string");
    }

    public long whole(int index) {
        return typed(index, Long.class, "int");
    }

    public boolean flag(int index) {
        return typed(index, Boolean.class, "bool");
    }

    /** A whole number as a length or position, held within the range of an int. */
    int count(int index) {
        return (int) Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, whole(index)));
    }

    List<@Nullable Object> list(int index) {
        return Values.asList(typed(index, List.class, "list"));
    }

    /** Nil reads as an empty map. */
    Map<String, @Nullable Object> map(int index) {
        return get(index) == null ? new HashMap<>() : Values.asMap(typed(index, Map.class, "map"));
    }

    /** The arguments from this one on. */
    List<@Nullable Object> from(int index) {
        if (index > values.size()) {
            throw new Failure("too few arguments: got " + values.size());
        }
        return values.subList(index, values.size());
    }

    <T> T typed(int index, Class<T> type, String expected) {
        Object value = get(index);
        if (value == null || !type.isInstance(value)) {
            throw new Failure("argument " + (index + 1) + " must be of type " + expected + ", but is "
                    + (value == null ? "missing or nil" : Values.typeName(value)));
        }
        return type.cast(value);
    }
}
