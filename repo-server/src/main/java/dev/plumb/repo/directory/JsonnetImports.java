package dev.plumb.repo.directory;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds the imports of Jsonnet code. The language allows only a string literal after an import, so passing over comments
 * and strings finds them all.
 */
final class JsonnetImports {
    private static final String TEXT_BLOCK = "|||";
    private static final Set<String> KEYWORDS = Set.of("import", "importstr", "importbin");

    /** @param isCode whether the file is evaluated, and so may import others */
    record Import(String path, boolean isCode) {}

    private final String code;
    private final List<Import> found = new ArrayList<>();
    private int at;

    /** The keyword whose string is awaited, or "". */
    private String keyword = "";

    private JsonnetImports(String code) {
        this.code = code;
    }

    static List<Import> in(String code) {
        JsonnetImports scan = new JsonnetImports(code);
        while (scan.at < code.length()) {
            scan.token();
        }
        return scan.found;
    }

    private void token() {
        char first = code.charAt(at);
        if (first == '#' || code.startsWith("//", at)) {
            skipPast("\n", at);
        } else if (code.startsWith("/*", at)) {
            skipPast("*/", at + 2);
        } else if (first == '"' || first == '\'' || code.startsWith("@\"", at) || code.startsWith("@'", at)) {
            string();
        } else if (code.startsWith(TEXT_BLOCK, at)) {
            textBlock();
        } else if (isWordPart(first)) {
            int start = at;
            while (at < code.length() && isWordPart(code.charAt(at))) {
                at++;
            }
            String word = code.substring(start, at);
            keyword = KEYWORDS.contains(word) ? word : "";
        } else {
            at++;
        }
    }

    private void string() {
        boolean verbatim = code.charAt(at) == '@';
        at += verbatim ? 1 : 0;
        String quote = code.substring(at, ++at);
        String escape = verbatim ? quote + quote : "\\";
        int start = at;
        while (at < code.length() && (code.startsWith(escape, at) || !code.startsWith(quote, at))) {
            at += code.startsWith(escape, at) ? 2 : 1;
        }
        if (!keyword.isEmpty() && at < code.length()) {
            String text = code.substring(start, at);
            if (!verbatim && text.contains(escape)) {
                throw notPlain();
            }
            found.add(new Import(text.replace(quote + quote, quote), keyword.equals("import")));
        }
        keyword = "";
        at++;
    }

    // A block holds the lines that are empty or start with the indentation of its first.
    private void textBlock() {
        if (!keyword.isEmpty()) {
            throw notPlain();
        }
        skipPast("\n", at);
        while (code.startsWith("\n", at)) {
            at++;
        }
        int end = at;
        while (code.startsWith(" ", end) || code.startsWith("\t", end)) {
            end++;
        }
        String indentation = code.substring(at, end);
        while (!indentation.isEmpty() && (code.startsWith(indentation, at) || code.startsWith("\n", at))) {
            skipPast("\n", at);
        }
        skipPast(TEXT_BLOCK, at);
    }

    private void skipPast(String end, int from) {
        int index = code.indexOf(end, from);
        at = index < 0 ? code.length() : index + end.length();
    }

    private static boolean isWordPart(char character) {
        return character == '_' || (character < 128 && Character.isLetterOrDigit(character));
    }

    private static ProblemException notPlain() {
        return new ProblemException(
                Reason.INVALID_INPUT, "an import's path is a text block or has escapes", "Write it as a plain string.");
    }
}
