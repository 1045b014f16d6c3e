package dev.plumb.e2e.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.LabTest;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A class of tests that has the shared {@link Browser} to itself. A script error fails the test in which it happens. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@LabTest
@ResourceLock("browser")
@ExtendWith(BrowserTest.NoFaults.class)
@interface BrowserTest {
    final class NoFaults implements AfterEachCallback {
        @Override
        public void afterEach(ExtensionContext context) {
            assertThat(Browser.shared().faults()).as("script errors").isEmpty();
        }
    }
}
