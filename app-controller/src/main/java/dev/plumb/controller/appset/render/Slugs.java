package dev.plumb.controller.appset.render;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Makes text fit for a Kubernetes name. */
public final class Slugs {
    static final int USUAL_LENGTH = 50;

    private static final int LONGEST_NAME = 253;
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-z0-9.-]");
    private static final Pattern NOT_IN_A_SLUG = Pattern.compile("[^a-z0-9]+");
    private static final Pattern DROPPED = Pattern.compile("[\\p{M}\"'’]");

    enum Cut {
        BETWEEN_WORDS,
        ANYWHERE
    }

    private Slugs() {}

    public static String normalize(String text) {
        String name = NOT_IN_A_NAME.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("-");
        return trim(name.substring(0, Math.min(name.length(), LONGEST_NAME)));
    }

    public static String ofBranch(String branch) {
        String spelled = branch.replace("&", "and").replace("@", "at").replace("ß", "ss");
        String unaccented = DROPPED.matcher(Normalizer.normalize(spelled, Normalizer.Form.NFKD))
                .replaceAll("");
        return slug(unaccented.toLowerCase(Locale.ROOT), USUAL_LENGTH, Cut.BETWEEN_WORDS);
    }

    static String slug(String text, int longest, Cut cut) {
        String kept = cut == Cut.ANYWHERE ? text.substring(0, Math.max(0, Math.min(text.length(), longest))) : text;
        String slug = trim(NOT_IN_A_SLUG.matcher(kept).replaceAll("-"));
        if (longest <= 0 || slug.length() <= longest) {
            return slug;
        }
        int gap = slug.lastIndexOf('-', longest);
        return slug.substring(0, gap < 0 ? longest : gap);
    }

    private static String trim(String name) {
        return name.replaceAll("^[-.]+|[-.]+$", "");
    }
}
