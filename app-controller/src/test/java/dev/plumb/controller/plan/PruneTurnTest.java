package dev.plumb.controller.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.ResourceKey;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PruneTurnTest {
    @ParameterizedTest(name = "{0}/{1}: {2}")
    @CsvSource({
        "apps,                      Deployment,         ORDINARY",
        "iam.example.com,           Role,               ORDINARY",
        "iam.example.com,           ServiceAccount,     ORDINARY",
        "'',                        ServiceAccount,     RIGHTS",
        "rbac.authorization.k8s.io, Role,               RIGHTS",
        "rbac.authorization.k8s.io, ClusterRoleBinding, RIGHTS",
        "'',                        Namespace,          SHARED",
        "argoproj.io,               AppProject,         SHARED",
    })
    void theGroupAndKindDecideTheTurn(String group, String kind, PruneTurn turn) {
        assertThat(PruneTurn.of(new ResourceKey(group, kind, "", "old"))).isEqualTo(turn);
    }
}
