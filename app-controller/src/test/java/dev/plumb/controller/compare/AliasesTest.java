package dev.plumb.controller.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.cluster.ApiType;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.ObjectName;
import dev.plumb.controller.live.LiveObject;
import dev.plumb.controller.live.Tracking;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class AliasesTest {
    private static final LiveObject NAMESPACE = live("", "Namespace", "one");
    private static final LiveObject PROJECT = live("project.openshift.io", "Project", "one");
    private static final LiveObject OTHER = live("example.com", "Tenant", "two");

    private static LiveObject live(String group, String kind, String uid) {
        var type = new ApiType(group, "v1", kind, "things", false);
        ObjectNode object = type.newObject(new ObjectName("", "shop"));
        Json.objectAt(object, "metadata").put("uid", uid);
        return new LiveObject(type, object, new Tracking(Tracking.Method.LABEL, "instance", ""));
    }

    @Test
    void theAliasOfADesiredObjectIsNoStray() {
        assertThat(Aliases.without(List.of(PROJECT, OTHER), List.of(NAMESPACE))).containsExactly(OTHER);
    }

    @Test
    void aStrayIsJudgedByItsCoreKind() {
        assertThat(Aliases.without(List.of(PROJECT, NAMESPACE), List.of())).containsExactly(NAMESPACE);
    }
}
