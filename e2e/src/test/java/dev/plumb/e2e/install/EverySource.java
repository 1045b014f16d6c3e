package dev.plumb.e2e.install;

import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.sops.AgeKeyPair;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** One Application for each program that the image must be able to render with, and one that needs none. */
record EverySource(Scene scene, String controlNamespace, AgeKeyPair key) {
    static final List<String> NAMES = List.of("plain", "helm", "kustomize", "jsonnet", "sops");

    /** @param repoUrl where Plumb finds the scene's repository */
    static EverySource create(Scene scene, String controlNamespace, String repoUrl) {
        var sources = new EverySource(scene, controlNamespace, AgeKeyPair.generate());
        scene.apply(Doc.of(sources.key.secret("age", "default")).in(controlNamespace));
        scene.repo().commit(sources.files("initial"));
        NAMES.forEach(name ->
                scene.apply(Docs.application(name, repoUrl, name, scene.name()).in(controlNamespace)));
        return sources;
    }

    /** Commits a value to every source, and waits until each has brought it to the cluster. */
    void release(String value) {
        String commit = scene.repo().commit(files(value));
        NAMES.forEach(name -> app(name).refresh());
        for (String name : NAMES) {
            app(name).expect("status.sync.revision", commit).syncStatus("Synced");
            scene.live("Secret", name)
                    .expect("data.key", Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8)));
        }
    }

    private AppProbe app(String name) {
        return new AppProbe(scene.cluster(), controlNamespace, name);
    }

    /** Each source makes a Secret of its own name that holds the value, and only its tool can put the value there. */
    private Map<String, Object> files(String value) {
        return Map.of(
                "plain/secret.yaml",
                Docs.secret("plain", Map.of("key", value)),
                "helm/Chart.yaml",
                "{apiVersion: v2, name: shop, version: 1.0.0}",
                "helm/values.yaml",
                "value: " + value,
                "helm/templates/secret.yaml",
                Docs.secret("helm", Map.of("key", "{{ .Values.value }}")),
                "kustomize/kustomization.yaml",
                "secretGenerator: [{name: kustomize, literals: [key=%s], options: {disableNameSuffixHash: true}}]"
                        .formatted(value),
                "jsonnet/secret.jsonnet",
                "{apiVersion: 'v1', kind: 'Secret', metadata: {name: 'jsonnet'}, data: {key: std.base64('%s')}}"
                        .formatted(value),
                "sops/secret.yaml",
                key.encrypt("secret.yaml", Docs.secret("sops", Map.of("key", value)), AgeKeyPair.DATA_ONLY));
    }
}
