package dev.plumb.api.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What reflection says about one record class, looked up once. */
public final class RecordShape {
    private static final Object[] NO_ARGUMENTS = {};

    /** One component of the record. */
    public record Part(String name, Type type, boolean nullable, boolean required, Method accessor) {
        @Nullable
        Object valueIn(Object owner) {
            try {
                return accessor.invoke(owner, NO_ARGUMENTS);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot read " + accessor, e);
            }
        }
    }

    private static final Map<Class<?>, RecordShape> SHAPES = new ConcurrentHashMap<>();

    private final List<Part> parts;
    private final Map<String, Type> types;
    private final Map<String, Lenient> lenient;
    private final boolean listsUnknown;
    private final Constructor<?> constructor;

    private RecordShape(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        if (components == null) {
            throw new IllegalArgumentException("cannot bind " + type);
        }
        parts = Arrays.stream(components)
                .filter(component -> !component.isAnnotationPresent(UnknownFields.Listed.class))
                .map(RecordShape::part)
                .toList();
        types = parts.stream().collect(Collectors.toMap(Part::name, Part::type));
        lenient = Arrays.stream(components)
                .filter(component -> component.isAnnotationPresent(Lenient.class))
                .collect(Collectors.toMap(
                        component -> part(component).name(), component -> component.getAnnotation(Lenient.class)));
        listsUnknown = parts.size() < components.length;
        try {
            constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(type + " has no canonical constructor", e);
        }
        constructor.setAccessible(true);
    }

    public static RecordShape of(Class<?> type) {
        return SHAPES.computeIfAbsent(type, RecordShape::new);
    }

    private static Part part(RecordComponent component) {
        Field field = component.getAnnotation(Field.class);
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        return new Part(
                field == null || field.name().isEmpty() ? component.getName() : field.name(),
                component.getGenericType(),
                component.getAnnotatedType().isAnnotationPresent(Nullable.class),
                field != null && field.required(),
                accessor);
    }

    public List<Part> parts() {
        return parts;
    }

    /** Null where the record has no field of this JSON name. */
    @Nullable
    Type typeOf(String name) {
        return types.get(name);
    }

    Optional<Lenient> leniencyAbout(Part part) {
        return Optional.ofNullable(lenient.get(part.name()));
    }

    boolean listsUnknown() {
        return listsUnknown;
    }

    Object create(@Nullable Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException refused ? refused : new IllegalStateException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot call " + constructor, e);
        }
    }
}
