package dev.plumb.e2e;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test one scene, named after it, which JUnit closes when the test ends. */
final class SceneResolver implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Scene.class;
    }

    @Override
    public Scene resolveParameter(ParameterContext parameter, ExtensionContext context) {
        String hint = context.getTestMethod().map(method -> method.getName()).orElseGet(context::getDisplayName);
        return context.getStore(ExtensionContext.Namespace.create(Scene.class))
                .computeIfAbsent(context.getUniqueId(), id -> Lab.shared().scene(hint), Scene.class);
    }
}
