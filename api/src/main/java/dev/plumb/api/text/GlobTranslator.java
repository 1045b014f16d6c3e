package dev.plumb.api.text;

import com.google.re2j.PatternSyntaxException;

/** Rewrites one glob as a regular expression. */
final class GlobTranslator {
    private static final int DEEPEST_BRACES = 32;

    private final Glob dialect;
    private final String glob;
    private final StringBuilder out = new StringBuilder();
    private int at;
    private int openBraces;

    GlobTranslator(Glob dialect, String glob) {
        this.dialect = dialect;
        this.glob = glob;
    }

    String regex() {
        while (at < glob.length()) {
            if (take("*")) {
                stars();
            } else if (take("?")) {
                out.append(anyCharacter());
            } else if (take("[")) {
                characterClass();
            } else if (dialect == Glob.TREE && at == glob.length() - 3 && take("/**")) {
                out.append("(?:/.*)?");
            } else if (dialect == Glob.SHELL || !alternatives()) {
                literal();
            }
        }
        require(openBraces == 0);
        return out.toString();
    }

    private String anyCharacter() {
        return dialect == Glob.TEXT ? "." : "[^/]";
    }

    private void stars() {
        boolean startsSegment = at == 1 || "/{,".indexOf(glob.charAt(at - 2)) >= 0;
        boolean doubled = false;
        while (take("*")) {
            doubled = true;
        }
        boolean wholeSegment = dialect == Glob.TREE && doubled && startsSegment;
        if (wholeSegment && take("/")) {
            out.append("(?:.*/)?");
        } else if ((wholeSegment && at == glob.length()) || (dialect == Glob.PATH && doubled)) {
            out.append(".*");
        } else {
            out.append(anyCharacter()).append('*');
        }
    }

    private boolean alternatives() {
        if (take("{")) {
            require(++openBraces <= DEEPEST_BRACES);
            out.append("(?:");
        } else if (openBraces > 0 && take(",")) {
            out.append('|');
        } else if (openBraces > 0 && take("}")) {
            openBraces--;
            out.append(')');
        } else {
            return false;
        }
        return true;
    }

    private void characterClass() {
        boolean negated =
                (dialect != Glob.SHELL && take("!")) || ((dialect == Glob.SHELL || dialect == Glob.TREE) && take("^"));
        out.append(negated ? "[^" : "[");
        require(!take("]"));
        while (!take("]")) {
            literal();
            if (!glob.startsWith("-]", at) && take("-")) {
                out.append('-');
                literal();
            }
        }
        out.append(']');
    }

    private void literal() {
        if (glob.startsWith("\\", at)) {
            at++;
        }
        require(at < glob.length());
        int character = glob.codePointAt(at);
        at += Character.charCount(character);
        out.append("\\x{").append(Integer.toHexString(character)).append('}');
    }

    private boolean take(String text) {
        boolean found = glob.startsWith(text, at);
        at += found ? text.length() : 0;
        return found;
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new PatternSyntaxException("malformed glob", glob);
        }
    }
}
