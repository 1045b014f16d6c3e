package dev.plumb.cli.appset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.yaml.Yaml;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeleteSetsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  |                                        | Applications?
            true  | resources-finalizer.argocd.argoproj.io | Applications, with all that they deployed?
            false |                                        | Applications, with all that they deployed?
            """)
    void theQuestionWarnsWheneverWorkloadsMayGo(boolean preserve, String finalizer, String ending) {
        ApplicationSet set = ApplicationSet.of(Yaml.read(
                "{metadata: {name: shop}, spec: {syncPolicy: {preserveResourcesOnDeletion: " + preserve + "}}}",
                "a set"));
        Application app = Application.of(
                Yaml.read("metadata: {finalizers: [" + Objects.toString(finalizer, "") + "]}", "an app"));

        assertThat(DeleteSets.question(set, List.of(app))).isEqualTo("Delete shop and its 1 " + ending);
    }
}
