package dev.plumb.controller.template;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes well-typed templates from a grammar in which {@code <X>} stands for any rule of X. */
final class RandomTemplates {
    private static final Pattern HOLE = Pattern.compile("<([A-Z])>");

    private static final Map<String, List<String>> LEAVES = Map.of(
            "B", List.of(" a ", "\n  b\n", "{{$v}}", "{{- $v -}}", " {{- /* note */}} "),
            "S",
                    List.of(
                            "$.s",
                            "$.e",
                            "$.m.a",
                            "$v",
                            "\"a.b/c d\"",
                            "`x\\y`",
                            "\"HTTPServer2go_v10\"",
                            "\" p\\tq\\n\"",
                            "\"a\"",
                            "\"17\""),
            "I", List.of("0", "1", "2", "7", "-3", "0x1f", "'a'"),
            "N", List.of("0", "1", "2", "3", "5", "9"),
            "F", List.of("$.f", "$.big", "$.n", "0.1", "-1.75", "1e21", "1e-7", "123456.789"),
            "T", List.of("true", "false", "$.t", "$.no"),
            "L", List.of("$.l", "$.none", "$.mixed", "$.m.in.z"),
            "M", List.of("$.m", "$.m.in", "dict"),
            "A", List.of("$.nil", "$.absent", "$.n", "$.e"));

    private static final Map<String, List<String>> RULES = Map.of(
            "B", rules("""
                    {{<A>}}<B>; x {{- <A> }} <B>; <B> {{ <A> -}} y; {{if <A>}}<B>{{end}};
                    {{if <A>}}<B>{{else if <A>}}<B>{{else}}<B>{{end}}; {{with <A>}}{{.}}<B>{{else with <A>}}{{.}}{{else}}<B>{{end}};
                    {{range $i, $e := <L>}}{{$i}}={{$e}}{{if <T>}}{{break}}{{end}}<B>{{else}}<B>{{end}};
                    {{range $k, $e := <M>}}{{if <T>}}{{continue}}{{end}}{{$k}}:{{.}}{{end}}<B>;
                    {{$v := <S>}}<B>{{$v}}; {{if <T>}}{{$v = <S>}}{{end}}<B>{{$v}}; {{<S> | upper | printf "%s-%d" <S>}}"""),
            "S", rules("""
                    upper <S>; lower <S>; title <S>; untitle <S>; swapcase <S>; trim <S>; trimAll <S> <S>; trimPrefix <S> <S>;
                    trimSuffix <S> <S>; nospace <S>; initials <S>; replace <S> <S> <S>; repeat <N> <S>; trunc <I> <S>;
                    abbrev <N> <S>; abbrevboth <N> <N> <S>; substr 0 <I> <S>; indent <N> <S>; nindent <N> <S>; quote <A> <A>; squote <A>;
                    cat <A> <A>; join <S> <L>; toString <A>; toPrettyJson <A>; toRawJson <M>; b64enc <S>; b32enc <S>;
                    b32dec (b32enc <S>); sha1sum <S>; adler32sum <S>; base <S>; dir <S>; ext <S>; clean <S>; wrap <N> <S>;
                    wrapWith <N> "|" <S>; snakecase <S>; kebabcase <S>; camelcase <S>; print <A> <A> <A>; println <A> <A>;
                    printf "%5d|%-6s|%v|%q" <I> <S> <A> <S>; printf "%08.3f %g %e %+x" <F> <F> <F> <I>; html <S>; js <S>; urlquery <S>;
                    regexReplaceAll "(l*)(o|a)?" <S> "${2}_$1"; regexFind "[a-z]+.?" <S>; kindOf <F>; seq <N> <I>; ternary <S> <S> <T>"""),
            "I", rules("""
                    len <S>; len <L>; len <M>; int (add <I> <I>); int (sub <I> <F>); int (mul <I> <I>); int (div <I> 3);
                    int (mod <I> 4); int (max <I> <I>); int (min <I> <I>); atoi <S>; int <T>"""),
            "F",
                    rules(
                            "addf <F> <I>; subf <F> <F>; mulf <F> <F>; divf <F> 7; floor <F>; ceil <F>; round <F> <N>; maxf <F> <F>; float64 <I>"),
            "T", rules("""
                    eq <S> <S>; eq <I> <I> <I>; ne <T> <T>; lt <S> <S>; le <I> <I>; gt <F> <F>; ge <I> <I>; not <A>; empty <A>;
                    contains <S> <S>; hasPrefix <S> <S>; hasSuffix <S> <S>; has <S> <L>; hasKey <M> <S>; all <A> <A>; any <A> <A>;
                    regexMatch "^[a-h]|d$" <S>"""),
            "L", rules("""
                    list <A> <A>; append <L> <A>; prepend <L> <A>; concat (list 1) <L> <L>; reverse <L>; uniq <L>; compact <L>;
                    without <L> <S>; sortAlpha <L>; toStrings <L>; splitList <S> <S>; until <N>; untilStep <N> 9 2; chunk 2 <L>;
                    sortAlpha (keys <M>); pluck "a" <M> <M>; regexSplit "[ ,.]*" <S> -1"""),
            "M", rules("""
                    dict <S> <A> "a" <A>; pick <M> "a" "in"; omit <M> "b"; set (deepCopy <M>) <S> <A>; unset (deepCopy <M>) "a";
                    merge (deepCopy <M>) (deepCopy <M>); mergeOverwrite (deepCopy <M>) (deepCopy <M>)"""),
            "A", rules("""
                    <S>; <S>; <S>; <I>; <F>; <T>; <L>; <M>; default <A> <A>; coalesce <A> <A>; and <A> <A>; or <A> <A>; first <L>; last <L>;
                    get <M> <S>; index <M> "a"; dig "a" <A> <M>"""));

    private final Random random;

    RandomTemplates(Random random) {
        this.random = random;
    }

    String next() {
        return "{{$v := \"v\"}}" + expand("B", 1 + random.nextInt(4));
    }

    private String expand(String kind, int depth) {
        boolean leaf = depth <= 0 || !RULES.containsKey(kind) || random.nextInt(8) == 0;
        List<String> choices = (leaf ? LEAVES : RULES).get(kind);
        String rule = choices.get(random.nextInt(choices.size()));
        int below = HOLE.matcher(rule).matches() ? depth : depth - 1;
        String text = HOLE.matcher(rule).replaceAll(hole -> Matcher.quoteReplacement(expand(hole.group(1), below)));
        return leaf || kind.equals("B") ? text : "(" + text + ")";
    }

    private static List<String> rules(String text) {
        return Arrays.stream(text.split(";")).map(String::strip).toList();
    }
}
