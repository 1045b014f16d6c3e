package dev.plumb.controller.appset.rollout;

import dev.plumb.api.json.Json;
import dev.plumb.api.model.ApplicationSet;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The steps of a RollingSync, numbered from 1. */
public final class Steps {
    /** The step of an Application that no step selects. */
    public static final int NONE = -1;

    private static final Pattern MAX_UPDATE = Pattern.compile("(\\d{1,9})(%?)");

    private record Step(List<ApplicationSet.StepExpression> expressions, int amount, boolean percent) {}

    private final List<Step> steps = new ArrayList<>();

    /** Refuses an operator or a {@code maxUpdate} that has no meaning. */
    public Steps(List<ApplicationSet.Step> written) {
        for (ApplicationSet.Step step : written) {
            String place = "strategy.rollingSync.steps[" + steps.size() + "]";
            for (var expression : step.matchExpressions()) {
                if (!List.of("In", "NotIn").contains(expression.operator())) {
                    throw new ProblemException(
                            Reason.INVALID_INPUT,
                            place + " has the operator \"" + expression.operator() + "\"",
                            "Use In or NotIn.");
                }
            }
            Matcher limit = MAX_UPDATE.matcher(step.maxUpdate() == null ? "100%" : Json.text(step.maxUpdate()));
            if (!limit.matches()) {
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        place + ".maxUpdate is " + step.maxUpdate(),
                        "Write a whole number, or a percentage such as 25%.");
            }
            steps.add(new Step(
                    step.matchExpressions(),
                    Integer.parseInt(limit.group(1)),
                    !limit.group(2).isEmpty()));
        }
    }

    /** The first step that selects an Application, or {@link #NONE}. */
    public int of(Map<String, String> labels) {
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i).expressions().stream()
                    .allMatch(expression -> holds(expression, labels.get(expression.key())))) {
                return i + 1;
            }
        }
        return NONE;
    }

    int count() {
        return steps.size();
    }

    /** How many of a step's Applications may be on their way at once. */
    int maxUpdate(int number, int members) {
        Step step = steps.get(number - 1);
        return step.percent() && step.amount() > 0
                ? (int) Math.max(1, Math.min(members, (long) members * step.amount() / 100))
                : step.amount();
    }

    private static boolean holds(ApplicationSet.StepExpression expression, @Nullable String label) {
        return (label != null && expression.values().contains(label))
                == expression.operator().equals("In");
    }
}
