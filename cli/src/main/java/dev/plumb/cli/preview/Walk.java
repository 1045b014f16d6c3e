package dev.plumb.cli.preview;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows definitions to all that they define in turn, on both sides in step. */
final class Walk {
    private static final int MOST_DEFINITIONS = 20_000;
    private static final int MOST_ROUNDS = 50;

    private final Evaluator evaluator;
    private final Map<Definition.Id, Definition> atBase = new HashMap<>();
    private final Map<Definition.Id, Definition> atHead = new HashMap<>();
    private final List<Definition> offeredAtHead = new ArrayList<>();
    private final Set<Definition.Id> pending = new LinkedHashSet<>();
    private final Map<Definition.Id, Pair> pairs = new LinkedHashMap<>();

    private Walk(Evaluator evaluator) {
        this.evaluator = evaluator;
    }

    static Map<Definition.Id, Pair> from(
            List<Definition> baseRoots, List<Definition> headRoots, Evaluator evaluator, Consumer<String> errors) {
        Walk walk = new Walk(evaluator);
        walk.offer(baseRoots, walk.atBase);
        walk.offerAtHead(headRoots);
        for (int round = 0; !walk.pending.isEmpty(); round++) {
            if (round == MOST_ROUNDS || Math.max(walk.atBase.size(), walk.atHead.size()) > MOST_DEFINITIONS) {
                throw new ProblemException(
                        Reason.LIMIT_EXCEEDED,
                        "there are more than " + MOST_DEFINITIONS + " Applications, or they nest " + MOST_ROUNDS
                                + " deep",
                        "Start from fewer of them with -f.");
            }
            walk.evaluatePending();
        }
        walk.offeredAtHead.stream()
                .filter(walk::isShadowed)
                .forEach(
                        lost -> errors.accept(
                                lost.id()
                                        + " is defined twice, differently, and only one is previewed. Start from each one's files with -f."));
        return walk.pairs;
    }

    private void evaluatePending() {
        List<CompletableFuture<Pair>> round = pending.stream()
                .map(id -> evaluator.evaluate(
                        id, inForce(atBase.get(id), atHead.get(id)), inForce(atHead.get(id), atBase.get(id))))
                .toList();
        pending.clear();
        for (CompletableFuture<Pair> evaluating : round) {
            Pair pair = ProblemException.await(evaluating);
            pairs.put(pair.id(), pair);
            offer(pair.before().children(), atBase);
            offerAtHead(pair.after().children());
        }
    }

    /** A file that a parent applies on only one side defines nothing on the other. */
    private static @Nullable Definition inForce(@Nullable Definition own, @Nullable Definition other) {
        return own != null && own.parent() == null && other != null && other.parent() != null ? null : own;
    }

    private void offerAtHead(List<Definition> definitions) {
        offeredAtHead.addAll(definitions);
        offer(definitions, atHead);
    }

    /** Whether another file, or another parent, has taken its name. */
    private boolean isShadowed(Definition offered) {
        Definition kept = requireNonNull(atHead.get(offered.id()));
        boolean rival = offered.parent() == null
                ? kept.parent() == null
                : !offered.parent().equals(kept.parent());
        return rival && !Json.same(offered.spec(), kept.spec());
    }

    /** What a parent renders beats the file that it was rendered from, which it may have patched. */
    private void offer(List<Definition> definitions, Map<Definition.Id, Definition> side) {
        for (Definition offered : definitions) {
            Definition known = side.get(offered.id());
            boolean adopted = known != null && known.parent() == null && offered.parent() != null;
            boolean renewed = known != null
                    && offered.parent() != null
                    && offered.parent().equals(known.parent())
                    && !offered.equals(known);
            if (known == null || adopted || renewed) {
                side.put(offered.id(), offered);
                pending.add(offered.id());
            }
        }
    }
}
