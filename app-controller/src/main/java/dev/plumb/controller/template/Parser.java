package dev.plumb.controller.template;

import dev.plumb.api.problem.Reason;
import dev.plumb.controller.template.Lexer.Kind;
import dev.plumb.controller.template.Lexer.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Builds the statements of a template, and refuses unknown functions and variables on the way. */
final class Parser {
    /** @param changesMaps whether it calls a function that changes its argument */
    record Program(List<Node> main, Map<String, List<Node>> templates, boolean changesMaps) {}

    private static final int DEEPEST = 100;

    private final List<Token> tokens;
    private final Map<String, TemplateFunction> extraFunctions;
    private final Map<String, List<Node>> templates = new HashMap<>();
    private List<String> variables = new ArrayList<>(List.of("$"));
    private boolean changesMaps;
    private int at;
    private int depth;
    private int loops;

    private Parser(List<Token> tokens, Map<String, TemplateFunction> extraFunctions) {
        this.tokens = tokens;
        this.extraFunctions = extraFunctions;
    }

    static Program parse(String source, Map<String, TemplateFunction> extraFunctions) {
        Parser parser = new Parser(Lexer.tokens(source), extraFunctions);
        try {
            List<Node> main = parser.statements();
            parser.expect(Kind.END);
            return new Program(main, parser.templates, parser.changesMaps);
        } catch (Failure failure) {
            throw failure.at("line " + parser.peek(parser.at == 0 ? 0 : -1).line());
        }
    }

    /** Stops before the word {@code end} or {@code else}, or at the end of the source. */
    private List<Node> statements() {
        List<Node> nodes = new ArrayList<>();
        while (peek(0).kind() != Kind.END) {
            Token token = next();
            if (token.kind() == Kind.TEXT) {
                nodes.add(new Node.Text(token.text()));
            } else if (peek(0).is("end") || peek(0).is("else")) {
                break;
            } else if (depth == 0 && accept("define")) {
                String name = templateName();
                expect(Kind.CLOSE);
                define(name);
            } else {
                nodes.add(action());
            }
        }
        return nodes;
    }

    private Node action() {
        for (Node.Keyword keyword : Node.Keyword.values()) {
            if (accept(wordFor(keyword))) {
                return branch(keyword);
            }
        }
        if (peek(0).is("break") || peek(0).is("continue")) {
            return jump(next());
        } else if (peek(0).is("template") || peek(0).is("block")) {
            return invoke(next());
        }
        Node.Pipeline pipeline = pipeline(1);
        expect(Kind.CLOSE);
        return new Node.Action(pipeline);
    }

    private Node branch(Node.Keyword keyword) {
        descend();
        int known = variables.size();
        int loop = keyword == Node.Keyword.RANGE ? 1 : 0;
        Node.Pipeline pipeline = pipeline(1 + loop);
        expect(Kind.CLOSE);
        loops += loop;
        List<Node> body = statements();
        loops -= loop;
        List<Node> otherwise = otherwise(keyword);
        variables.subList(known, variables.size()).clear();
        depth--;
        return new Node.Branch(keyword, pipeline, body, otherwise);
    }

    private List<Node> otherwise(Node.Keyword keyword) {
        List<Node> nodes = List.of();
        if (accept("else")) {
            if (keyword != Node.Keyword.RANGE && accept(wordFor(keyword))) {
                return List.of(branch(keyword));
            }
            expect(Kind.CLOSE);
            nodes = statements();
        }
        end();
        return nodes;
    }

    private Node jump(Token word) {
        if (loops == 0) {
            throw new Failure("{{" + word.text() + "}} is outside any {{range}}");
        }
        expect(Kind.CLOSE);
        return word.is("break") ? Node.Jump.BREAK : Node.Jump.CONTINUE;
    }

    private Node invoke(Token word) {
        String name = templateName();
        Node.Pipeline data = word.is("template") && peek(0).kind() == Kind.CLOSE ? null : pipeline(1);
        expect(Kind.CLOSE);
        if (word.is("block")) {
            define(name);
        }
        return new Node.Invoke(name, data, word.line());
    }

    private void define(String name) {
        descend();
        List<String> outerVariables = variables;
        int outerLoops = loops;
        variables = new ArrayList<>(List.of("$"));
        loops = 0;
        List<Node> body = statements();
        end();
        variables = outerVariables;
        loops = outerLoops;
        depth--;
        if (isBlank(templates.getOrDefault(name, List.of()))) {
            templates.put(name, body);
        } else if (!isBlank(body)) {
            throw new Failure("template \"" + name + "\" is defined twice");
        }
    }

    private static boolean isBlank(List<Node> body) {
        return body.stream()
                .allMatch(node -> node instanceof Node.Text text && text.text().isBlank());
    }

    private String templateName() {
        expect(Kind.STRING);
        return Quoting.unquote(peek(-1).text());
    }

    private void end() {
        if (!accept("end")) {
            throw peek(0).kind() == Kind.END ? new Failure("an {{end}} is missing") : unexpected(next());
        }
        expect(Kind.CLOSE);
    }

    private Node.Pipeline pipeline(int mostVariables) {
        int line = peek(0).line();
        List<String> names = new ArrayList<>();
        if (mostVariables > 1 && peek(0).kind() == Kind.VARIABLE && peek(1).is(",")) {
            names.add(next().text());
            at++;
        }
        boolean reassigns = false;
        if (peek(0).kind() == Kind.VARIABLE && (peek(1).is(":=") || peek(1).is("="))) {
            names.add(next().text());
            reassigns = next().is("=");
            variables.addAll(names);
        } else if (!names.isEmpty()) {
            throw unexpected(next());
        }
        List<Node.Command> commands = new ArrayList<>();
        do {
            commands.add(command());
        } while (accept("|") && !atPipelineEnd());
        return new Node.Pipeline(names, reassigns, commands, line);
    }

    private Node.Command command() {
        Node.Term head = operand();
        if (head instanceof Node.Constant constant && constant.value() == null) {
            throw new Failure("nil is not a command");
        }
        List<Node.Term> arguments = new ArrayList<>();
        while (!atPipelineEnd() && !peek(0).is("|")) {
            if (!peek(0).spaced()) {
                throw unexpected(next());
            }
            arguments.add(operand());
        }
        return new Node.Command(head, arguments);
    }

    private boolean atPipelineEnd() {
        return peek(0).kind() == Kind.CLOSE || peek(0).is(")");
    }

    private Node.Term operand() {
        Token first = next();
        List<String> names = new ArrayList<>();
        boolean field = first.kind() == Kind.FIELD && first.text().length() > 1;
        if (field) {
            names.add(first.text().substring(1));
        }
        Node.Term term = term(first);
        boolean chains = field || !(term instanceof Node.Constant || term instanceof Node.Dot);
        while (chains
                && peek(0).kind() == Kind.FIELD
                && !peek(0).spaced()
                && peek(0).text().length() > 1) {
            names.add(next().text().substring(1));
        }
        return names.isEmpty() ? term : new Node.Chain(term, names);
    }

    private Node.Term term(Token token) {
        return switch (token.kind()) {
            case FIELD -> new Node.Dot();
            case STRING -> new Node.Constant(Quoting.unquote(token.text()));
            case CHARACTER -> new Node.Constant(Quoting.character(token.text()));
            case NUMBER -> new Node.Constant(Numbers.literal(token.text()));
            case VARIABLE -> variable(token.text());
            case WORD -> word(token);
            default -> group(token);
        };
    }

    private Node.Term variable(String name) {
        if (!variables.contains(name)) {
            throw new Failure("variable " + name + " is not defined");
        }
        return new Node.Variable(name);
    }

    private Node.Term word(Token token) {
        String name = token.text();
        if (token.is("true") || token.is("false") || token.is("nil")) {
            return new Node.Constant(token.is("nil") ? null : token.is("true"));
        }
        TemplateFunction function = extraFunctions.containsKey(name) ? extraFunctions.get(name) : Library.find(name);
        if (function == null) {
            throw new Failure("function \"" + name + "\" is not defined");
        }
        changesMaps |= MapFunctions.changesItsArgument(name);
        return new Node.Call(name, function);
    }

    private Node.Term group(Token open) {
        if (!open.is("(")) {
            throw unexpected(open);
        }
        descend();
        Node.Pipeline pipeline = pipeline(1);
        if (!accept(")")) {
            throw new Failure("a ) is missing");
        }
        depth--;
        return pipeline;
    }

    private void descend() {
        if (++depth > DEEPEST) {
            throw new Failure(Reason.LIMIT_EXCEEDED, "it is nested over " + DEEPEST + " levels deep");
        }
    }

    private static String wordFor(Node.Keyword keyword) {
        return keyword.name().toLowerCase(Locale.ROOT);
    }

    private Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    private Token next() {
        at++;
        return peek(-1);
    }

    private boolean accept(String wordOrSymbol) {
        boolean found = peek(0).is(wordOrSymbol);
        at += found ? 1 : 0;
        return found;
    }

    private void expect(Kind kind) {
        Token token = next();
        if (token.kind() != kind) {
            throw unexpected(token);
        }
    }

    private static Failure unexpected(Token token) {
        return new Failure(token.kind() == Kind.CLOSE ? "a value is missing before }}" : "unexpected " + token.text());
    }
}
