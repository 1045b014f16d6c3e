package dev.plumb.cli.option;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads options of the form KEY=VALUE. */
public final class Pairs {
    private Pairs() {}

    /** In the order given. A value may hold further equals signs. */
    public static Map<String, String> parse(String option, List<String> pairs) {
        Map<String, String> parsed = new LinkedHashMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw new ProblemException(
                        Reason.INVALID_INPUT, option + " " + pair + " has no key and value", "Write it as KEY=VALUE.");
            }
            parsed.put(pair.substring(0, equals), pair.substring(equals + 1));
        }
        return parsed;
    }
}
