package dev.plumb.cli.preview;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.source.Manifest;
import dev.plumb.controller.appset.Expander;
import dev.plumb.repo.Inputs;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out one definition on both sides, rendering only if the sides differ or it may define more Applications. */
final class Evaluator {
    private static final Set<String> NEED_A_PROVIDER =
            Set.of("pullRequest", "scmProvider", "plugin", "clusterDecisionResource");

    private final Side.Setting setting;
    private final Side base;
    private final Side head;
    private final Clues clues;
    private final Consumer<String> warnings;

    Evaluator(Side.Setting setting, Clues clues, Consumer<String> warnings) {
        this.setting = setting;
        this.base = new Side(setting, setting.proposal().base());
        this.head = new Side(setting, setting.proposal().head());
        this.clues = clues;
        this.warnings = warnings;
    }

    CompletableFuture<Pair> evaluate(Definition.Id id, @Nullable Definition was, @Nullable Definition is) {
        Pair unrendered = new Pair(id, was, is, Product.NOTHING, Product.NOTHING);
        if (id.isSet()) {
            // What one side generates must not pass for added or removed because the other cannot be followed.
            boolean followed = Stream.of(was, is).filter(Objects::nonNull).allMatch(this::canFollow);
            return CompletableFuture.completedFuture(
                    followed ? new Pair(id, was, is, expand(base, was), expand(head, is)) : unrendered);
        }
        CompletableFuture<Boolean> needed = unrendered.isDefinedAlike()
                ? CompletableFuture.completedFuture(unrendered.latest())
                        .thenCompose(same -> needsRendering(same.application()))
                        .exceptionally(failure -> true)
                : CompletableFuture.completedFuture(true);
        return needed.thenCompose(render -> render
                ? render(base, was)
                        .thenCombine(render(head, is), (before, after) -> new Pair(id, was, is, before, after))
                : CompletableFuture.completedFuture(unrendered));
    }

    private CompletableFuture<Boolean> needsRendering(Application app) {
        if (app.spec().allSources().stream()
                .noneMatch(source -> setting.proposal().isAt(source.repoURL()))) {
            boolean writesToControlNamespace = app.spec()
                    .destination()
                    .namespace()
                    .equals(setting.installation().namespace());
            boolean isGit = app.spec().allSources().stream()
                    .allMatch(source -> source.chart().isEmpty());
            return CompletableFuture.completedFuture(clues.passesOnTheUrl(app) || (writesToControlNamespace && isGit));
        }
        // One after the other, so that the head can reuse what was learnt at the base.
        return base.inputs(app).thenCompose(before -> head.inputs(app)
                .thenApply(after -> !keys(before).equals(keys(after)) || clues.mayDefineApplications(app, after)));
    }

    private static List<String> keys(List<Inputs> sources) {
        return sources.stream().map(Inputs::key).toList();
    }

    private CompletableFuture<Product> render(Side side, @Nullable Definition definition) {
        if (definition == null) {
            return CompletableFuture.completedFuture(Product.NOTHING);
        }
        return CompletableFuture.completedFuture(definition)
                .thenCompose(same -> side.render(same.application()))
                .thenApply(rendered -> {
                    rendered.parts().forEach(part -> part.content()
                            .warnings()
                            .forEach(text -> warnings.accept(definition.id() + ": " + text)));
                    return new Product(
                            rendered.manifests(),
                            children(rendered.manifests().stream().map(Manifest::tree), definition),
                            null);
                })
                .exceptionally(Product::failed);
    }

    private Product expand(Side side, @Nullable Definition set) {
        if (set == null) {
            return Product.NOTHING;
        }
        try {
            List<ObjectNode> generated = new Expander(side)
                    .expand(ApplicationSet.of(set.object()), setting.installation(), setting.freshness());
            return new Product(List.of(), children(generated.stream(), set), null);
        } catch (ProblemException e) {
            return Product.failed(e);
        }
    }

    private boolean canFollow(Definition set) {
        Set<String> kinds =
                generatorKinds(set.spec().path("generators")).collect(Collectors.toCollection(TreeSet::new));
        if (kinds.contains("clusters")
                && setting.installation().secretsOfType("cluster").isEmpty()) {
            warnings.accept(
                    set.id()
                            + ": its clusters generator knows only the local cluster. Add --live or --settings for the others.");
        }
        kinds.retainAll(NEED_A_PROVIDER);
        if (!kinds.isEmpty()) {
            warnings.accept(set.id() + " is not previewed, since its " + String.join(" and ", kinds)
                    + " generator asks another service.");
        }
        return kinds.isEmpty();
    }

    private static Stream<String> generatorKinds(JsonNode generators) {
        return generators
                .valueStream()
                .flatMap(JsonNode::propertyStream)
                .flatMap(field -> Stream.concat(
                        Stream.of(field.getKey()),
                        generatorKinds(field.getValue().path("generators"))));
    }

    private List<Definition> children(Stream<ObjectNode> objects, Definition parent) {
        String destination = Json.text(parent.spec(), "destination", "namespace");
        String namespace = destination.isEmpty() ? parent.id().name().namespace() : destination;
        return objects.flatMap(object -> Definition.of(object, namespace, parent.id()).stream())
                .toList();
    }
}
