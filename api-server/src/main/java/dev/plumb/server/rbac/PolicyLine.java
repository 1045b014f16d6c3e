package dev.plumb.server.rbac;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayList;
import java.util.List;

/** One line of a policy. */
sealed interface PolicyLine {
    record Rule(String subject, String resource, String action, String object, Effect effect) implements PolicyLine {}

    record Membership(String subject, String role) implements PolicyLine {}

    enum Effect {
        ALLOW,
        DENY
    }

    /** The lines of a text, without blank ones and comments. A malformed one is named by its number. */
    static List<PolicyLine> parseAll(String text, String subject) {
        List<PolicyLine> parsed = new ArrayList<>();
        List<String> lines =
                text.replace("\uFEFF", "").lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            try {
                if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                    parsed.add(parse(fields(lines.get(i))));
                }
            } catch (ProblemException e) {
                throw new ProblemException(e.problem().about(subject + ", line " + (i + 1)), e);
            }
        }
        return parsed;
    }

    private static PolicyLine parse(List<String> fields) {
        if (fields.get(0).equals("g") && fields.size() == 3) {
            return new Membership(fields.get(1), fields.get(2));
        }
        if (!fields.get(0).equals("p") || fields.size() != 6) {
            throw malformed("it is neither a rule nor a membership");
        }
        Effect effect =
                switch (fields.get(5)) {
                    case "allow" -> Effect.ALLOW;
                    case "deny" -> Effect.DENY;
                    default -> throw malformed("its effect is neither allow nor deny");
                };
        return new Rule(fields.get(1), fields.get(2), fields.get(3), fields.get(4), effect);
    }

    // CSV, in which quotes let a field such as an LDAP name hold commas.
    private static List<String> fields(String line) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char next = line.charAt(i);
            if (next == '"') {
                if (!quoted && i > 0 && line.charAt(i - 1) == '"') {
                    field.append('"');
                }
                quoted = !quoted;
            } else if (next == ',' && !quoted) {
                fields.add(field.toString().strip());
                field.setLength(0);
            } else {
                field.append(next);
            }
        }
        if (quoted) {
            throw malformed("a quote is not closed");
        }
        fields.add(field.toString().strip());
        return fields;
    }

    private static ProblemException malformed(String cause) {
        return new ProblemException(
                Reason.INVALID_INPUT,
                cause,
                "Write \"p, subject, resource, action, object, allow\" or \"g, subject, role\".");
    }
}
