package dev.plumb.e2e;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/** Lets a class's tests, and its {@code @BeforeEach} and {@code @BeforeAll} methods, take a {@link Scene} parameter. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SceneResolver.class)
public @interface LabTest {}
