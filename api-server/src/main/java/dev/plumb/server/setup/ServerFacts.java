package dev.plumb.server.setup;

import dev.plumb.api.config.Home;
import dev.plumb.api.config.Installation;
import dev.plumb.api.config.Settings;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.server.auth.Account;
import dev.plumb.server.call.Call;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.sso.Dex;
import dev.plumb.server.sso.OidcConfig;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The version and the settings. Both are public, and say more to those who are signed in. */
public final class ServerFacts {
    private static final String IGNORED = "resource.customizations.ignoreDifferences.";

    private final Home home;
    private final Permissions permissions;
    private final String version;

    public ServerFacts(Home home, Permissions permissions, String version) {
        this.home = home;
        this.permissions = permissions;
        this.version = version;
    }

    public ObjectNode version(Call call) {
        ObjectNode reply = Json.object().put("Version", "v" + version);
        return call.caller().isSignedIn()
                ? reply.put("Compiler", "Java " + Runtime.version().feature())
                        .put(
                                "Platform",
                                System.getProperty("os.name").toLowerCase(Locale.ROOT) + "/"
                                        + System.getProperty("os.arch"))
                        .put("ExtraBuildInfo", "Plumb")
                : reply;
    }

    /** For a signed-in caller, policyError and ssoError say what is wrong with those settings. */
    public ObjectNode settings(Call call) {
        Installation installation = home.installation();
        Settings settings = installation.settings();
        ObjectNode reply = Json.object()
                .put("url", OidcConfig.serverUrl(installation))
                .put("appLabelKey", orElse(settings.text("application.instanceLabelKey"), "app.kubernetes.io/instance"))
                .put("trackingMethod", orElse(settings.text("application.resourceTrackingMethod"), "annotation"))
                .put(
                        "userLoginsDisabled",
                        Account.all(installation).stream().noneMatch(account -> account.can(Account.LOGIN)))
                .put(
                        "appsInAnyNamespaceEnabled",
                        !installation
                                .parameters()
                                .list("application.namespaces")
                                .isEmpty());
        reply.putObject("kustomizeOptions").put("BuildOptions", settings.text("kustomize.buildOptions"));
        Optional<String> ssoFault = describeSingleSignOn(installation, reply);
        if (call.caller().isSignedIn()) {
            reply.put("controllerNamespace", installation.namespace())
                    .put("passwordPattern", Accounts.passwordPattern(installation))
                    .put("installationID", settings.text("installationID"))
                    .set("resourceOverrides", overrides(settings));
            permissions.fault().ifPresent(fault -> reply.put("policyError", fault.text()));
            ssoFault.ifPresent(fault -> reply.put("ssoError", fault));
        }
        return reply;
    }

    // Broken single sign-on must not take down the page on which the admin signs in.
    private static Optional<String> describeSingleSignOn(Installation installation, ObjectNode reply) {
        try {
            Optional<OidcConfig> found = OidcConfig.of(installation);
            if (Dex.isInUse(installation)) {
                reply.putObject("dexConfig").set("connectors", Dex.connectors(installation));
            } else if (found.isPresent()) {
                ObjectNode config = Binder.write(found.get())
                        .retain("name", "issuer", "clientID", "cliClientID", "enablePKCEAuthentication");
                reply.set(
                        "oidcConfig",
                        config.set("scopes", Binder.tree(found.get().scopes())));
                Optional.ofNullable(found.get().requestedIDTokenClaims())
                        .ifPresent(claims -> config.set("idTokenClaims", claims));
            }
            return Optional.empty();
        } catch (ProblemException e) {
            return Optional.of(e.problem().text());
        }
    }

    /** The ignored fields by group/kind, each as YAML text, for clients that work out differences themselves. */
    private static ObjectNode overrides(Settings settings) {
        ObjectNode overrides = Json.object();
        Yaml.read(
                        settings.values().getOrDefault("resource.customizations", ""),
                        "ConfigMap argocd-cm: resource.customizations")
                .forEachEntry((kind, entry) ->
                        Json.objectAt(overrides, kind).put("ignoreDifferences", Json.text(entry, "ignoreDifferences")));
        settings.values().forEach((key, text) -> {
            if (key.startsWith(IGNORED)) {
                String kind = key.substring(IGNORED.length());
                Json.objectAt(overrides, kind.equals("all") ? "*/*" : kind.replace('_', '/'))
                        .put("ignoreDifferences", text);
            }
        });
        ObjectNode all = Json.objectAt(overrides, "*/*");
        ObjectNode rule = Yaml.read(Json.text(all, "ignoreDifferences"), "ConfigMap argocd-cm: " + IGNORED + "all")
                        instanceof ObjectNode written
                ? written
                : Json.object();
        rule.withArrayProperty("jsonPointers").add("/status");
        all.put("ignoreDifferences", Yaml.write(rule));
        return overrides;
    }

    private static String orElse(String value, String fallback) {
        return value.isEmpty() ? fallback : value;
    }
}
