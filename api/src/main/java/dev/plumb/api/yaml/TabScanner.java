package dev.plumb.api.yaml;

import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerException;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/** SnakeYAML's scanner, made to step over a tab between two tokens of a line, as YAML and kubectl allow. */
final class TabScanner implements Scanner {
    private final TextCursor cursor;
    private final Scanner scanner;

    private TabScanner(TextCursor cursor) {
        this.cursor = cursor;
        this.scanner = new ScannerImpl(cursor, new LoaderOptions());
    }

    static Parser parser(TextCursor cursor) {
        return new ParserImpl(new TabScanner(cursor));
    }

    @Override
    public boolean checkToken(Token.ID choice) {
        while (true) {
            try {
                return scanner.checkToken(choice);
            } catch (ScannerException e) {
                skipTabs(e);
            }
        }
    }

    @Override
    public boolean checkToken(Token.ID... choices) {
        for (Token.ID choice : choices) {
            if (checkToken(choice)) {
                return true;
            }
        }
        return choices.length == 0 && scanner.checkToken();
    }

    @Override
    public Token peekToken() {
        checkToken(Token.ID.StreamEnd);
        return scanner.peekToken();
    }

    @Override
    public Token getToken() {
        return scanner.getToken();
    }

    @Override
    public void resetDocumentIndex() {
        scanner.resetDocumentIndex();
    }

    private void skipTabs(ScannerException refusal) {
        if (cursor.peek() != '\t'
                || cursor.isInIndentation()
                || !refusal.getProblem().contains("cannot start any token")) {
            throw refusal;
        }
        while (cursor.peek() == '\t' || cursor.peek() == ' ') {
            cursor.forward();
        }
    }
}
