package dev.plumb.api.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @ParameterizedTest(name = "{0} {1} on {2} is {3}")
    @CsvSource(delimiter = '|', textBlock = """
        TEXT  | https://*      | https://a/b | true
        TEXT  | team-?         | team-a      | true
        TEXT  | team-*         | Team-a      | false
        TEXT  | {a,b{c,d}}-x   | bd-x        | true
        TEXT  | [!a-c]x        | bx          | false
        TEXT  | [a-c]x         | bx          | true
        TEXT  | a.*            | abc         | false
        TEXT  | a\\*           | a*          | true
        TEXT  | [a             | [a          | false
        TEXT  | {a             | {a          | false
        TEXT  | [z-a]          | b           | false
        TEXT  | ''             | ''          | true
        TEXT  | ''             | a           | false
        TEXT  | *              | ''          | true
        PATH  | a/*            | a/b/c       | false
        PATH  | a/**           | a/b/c       | true
        PATH  | a?b            | a/b         | false
        TREE  | a/**/c.json    | a/c.json    | true
        TREE  | a/**/c.json    | a/x/y/c.json| true
        TREE  | **/c.json      | c.json      | true
        TREE  | a/**.json      | a/b/c.json  | false
        TREE  | a/**           | a           | true
        SHELL | {a,b}          | a           | false
        SHELL | {a,b}          | {a,b}       | true
        SHELL | [^a]           | b           | true
        SHELL | [!a]           | b           | false
        SHELL | **             | a/b         | false
        """)
    void matchesByItsDialect(Glob dialect, String pattern, String text, boolean expected) {
        assertThat(dialect.matches(pattern, text)).isEqualTo(expected);
    }

    @Test
    void aPatternThatWouldBacktrackForEverStillEnds() {
        assertThat(Glob.TEXT.matches("*a".repeat(50) + "b", "a".repeat(2000))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"/team-/, my-team-a, true", "/^team-/, my-team-a, false", "team-*, team-a, true", "/(/, (, false"})
    void slashesMakeAnUnanchoredRegularExpression(String pattern, String text, boolean expected) {
        assertThat(Glob.matchesGlobOrRegex(pattern, text)).isEqualTo(expected);
    }
}
