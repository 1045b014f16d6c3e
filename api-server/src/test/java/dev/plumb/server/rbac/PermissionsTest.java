package dev.plumb.server.rbac;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PermissionsTest {
    private static final String POLICY = "\uFEFF" + """
            # Saved on Windows.
            p, role:dev, applications, *, shop/*, allow
            p, role:dev, applications, delete, shop/prod-*, deny
            p, role:ops, applications, delete, */*, allow
            g, role:lead, role:dev
            g, role:dev, role:lead
            g, ada, role:lead
            g, "cn=devs,dc=example", role:dev
            g, ops, role:ops
            p, unbound, applications, get, */*, allow
            p, admin, clusters, delete, *, deny
            """.replace("\n", "\r\n");
    private static final JsonNode PROJECT = Json.parse("""
            {"kind": "AppProject", "metadata": {"name": "blog"}, "spec": {"roles": [
              {"name": "ci", "groups": ["writers"], "policies": [
                "p, proj:blog:ci, applications, sync, blog/*, allow",
                "p, proj:blog:ci, applications, get, */*, allow",
                "p, proj:blog:ci, projects, update, blog, allow",
                "p, ada, applications, get, blog/*, allow",
                "g, proj:blog:ci, role:admin"]},
              {"name": "typo", "policies": [
                "p, proj:blog:typo, applications, *, blog/*, allow", "p, proj:blog:typo, applications, delete, deny"]}]}}""");

    @ParameterizedTest(name = "{0} {1} in [{2}]: {3} {4} {5} is {6}")
    @CsvSource(delimiter = '|', textBlock = """
            LOGIN          | ada            |                        | applications | action/apps/Deployment/restart | shop/ns/web | true
            LOGIN          | ada            |                        | applications | delete | shop/prod-1 | false
            LOGIN          | ada            |                        | applications | get    | blog/web    | false
            LOGIN          | bob            | ops                    | applications | delete | shop/web    | false
            LOGIN          | admin          |                        | exec         | create | shop/web    | true
            LOGIN          | admin          |                        | extensions   | invoke | any         | false
            LOGIN          | admin          |                        | clusters     | delete | any         | false
            SINGLE_SIGN_ON | bob            | cn=devs,dc=example     | applications | sync   | shop/web    | true
            SINGLE_SIGN_ON | bob            | cn=devs,dc=example;ops | applications | delete | shop/prod-1 | true
            SINGLE_SIGN_ON | bob            | unbound                | applications | get    | shop/web    | false
            SINGLE_SIGN_ON | admin          | admin;role:admin       | applications | get    | shop/web    | false
            SINGLE_SIGN_ON | role:admin     |                        | applications | get    | shop/web    | false
            SINGLE_SIGN_ON | bob            | writers                | applications | sync   | blog/web    | true
            SINGLE_SIGN_ON | bob            | writers                | projects     | get    | blog        | true
            PROJECT_TOKEN  | proj:blog:ci   |                        | applications | get    | shop/web    | false
            PROJECT_TOKEN  | proj:blog:ci   |                        | projects     | update | blog        | false
            PROJECT_TOKEN  | proj:blog:typo |                        | applications | delete | blog/web    | false
            ANONYMOUS      | ''             |                        | applications | get    | shop/web    | false
            """)
    void decides(
            Caller.Kind kind,
            String subject,
            String groups,
            String resource,
            String action,
            String object,
            boolean allowed) {
        JsonNode claims =
                Json.object().set("groups", Binder.tree(groups == null ? List.of() : List.of(groups.split(";"))));
        assertThat(under(Map.of("policy.csv", POLICY))
                        .allows(new Caller(kind, subject, claims, ""), Permission.parse(resource, action, object)))
                .isEqualTo(allowed);
    }

    @Test
    void aDenyNeverCancelsTheDefaultRole() {
        Permissions permissions =
                under(Map.of("policy.default", "role:readonly", "policy.a.csv", "p, ada, applications, get, *, deny"));
        assertThat(permissions.allows(account("ada"), toApp("get", "shop/web"))).isTrue();
        assertThat(permissions.allows(Caller.ANONYMOUS, toApp("sync", "shop/web")))
                .isFalse();
    }

    @Test
    void otherClaimsAndRegularExpressionsCanBeChosen() {
        Permissions permissions = under(Map.of(
                "scopes", "[email]",
                "policy.matchMode", "regex",
                "policy.csv", "g, ada@example.com, role:a\np, role:a, applications, get|sync, ^shop/[a-c]$, allow"));
        Caller ada = new Caller(Caller.Kind.SINGLE_SIGN_ON, "1", Json.object().put("email", "ada@example.com"), "");
        assertThat(permissions.allows(ada, toApp("sync", "shop/b"))).isTrue();
        assertThat(permissions.allows(ada, toApp("sync", "shop/d"))).isFalse();
        assertThat(permissions.allows(account("admin"), toApp("sync", "shop/d")))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p, a, b, c, d",
                "p, a, b, c, d, permit",
                "g, a",
                "x, a, b",
                "g, \"a, b",
                "p, a, applications, get, [, deny"
            })
    void aMalformedPolicyDeniesEveryoneOrLeavesTheLastGoodOne(String line) {
        Installation broken = installation(Map.of("policy.csv", "g, bob, role:admin\n" + line));
        AtomicReference<Installation> present = new AtomicReference<>(broken);
        Permissions permissions = new Permissions(present::get);
        assertThat(permissions.allows(account("admin"), toApp("get", "a/b"))).isFalse();
        present.set(installation(Map.of("policy.csv", "g, ada, role:admin")));
        assertThat(permissions.fault()).isEmpty();
        present.set(broken);
        assertThat(permissions.fault()).isPresent();
        assertThat(permissions.allows(account("ada"), toApp("get", "a/b"))).isTrue();
        assertThat(permissions.allows(account("bob"), toApp("get", "a/b"))).isFalse();
    }

    @Test
    void aVeryLongChainOfRolesIsFollowedToItsEnd() {
        String chain = IntStream.range(0, 50_000)
                .mapToObj(i -> "g, role:" + i + ", role:" + (i + 1) + "\n")
                .collect(joining());
        Permissions permissions = under(Map.of("policy.csv", "g, ada, role:0\n" + chain + """
    p, role:0, applications, *, shop/*, allow
    p, role:50000, applications, get, blog/*, allow
    p, role:50000, applications, delete, shop/*, deny"""));

        assertThat(permissions.allows(account("ada"), toApp("get", "blog/web"))).isTrue();
        assertThat(permissions.allows(account("ada"), toApp("sync", "shop/web")))
                .isTrue();
        assertThat(permissions.allows(account("ada"), toApp("delete", "shop/web")))
                .isFalse();
    }

    private static Permission toApp(String action, String object) {
        return Permission.parse("applications", action, object);
    }

    private static Caller account(String name) {
        return new Caller(Caller.Kind.LOGIN, name, Json.object(), "");
    }

    private static Permissions under(Map<String, String> data) {
        Installation installation = installation(data);
        return new Permissions(() -> installation);
    }

    private static Installation installation(Map<String, String> data) {
        return Installation.of(
                "argocd",
                List.of(
                        PROJECT,
                        ApiType.CONFIG_MAP
                                .newObject(new ObjectName("argocd", "argocd-rbac-cm"))
                                .set("data", Binder.tree(data))));
    }
}
