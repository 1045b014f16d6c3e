package dev.plumb.controller.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.yaml.Yaml;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LuaScriptTest {
    private static final JsonNode OBJECT =
            Yaml.read("{list: [a, b], count: 3, none: null, text: 健康😀, at: '2030-01-02T08:09:05Z'}", "object");

    private static JsonNode run(String source, LuaScript.Libraries libraries) {
        return LuaScript.compile(source, libraries).run(OBJECT, Instant.parse("2030-01-02T08:10:05Z"));
    }

    private static String run(String source) {
        return Json.text(run(source, LuaScript.Libraries.WITH_STRING_AND_MATH));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        return obj.list[1] .. #obj.list .. obj.count .. tostring(obj.none)              | a23nil
        return obj.text .. "é"                                                          | 健康😀é
        return table.concat({unpack(obj.list)}, "+") .. table.getn(obj.list)            | a+b2
        return os.date("!%Y-%m-%dT%H:%M:%SZ")                                           | 2030-01-02T08:10:05Z
        return tostring(require("os").time(os.date("*t")) == os.time())                 | true
        local y,m,d,h,n,s = obj.at:match("(%d+)-(%d+)-(%d+)T(%d+):(%d+):(%d+)") return "" .. os.time() - os.time{year=y,month=m,day=d,hour=h,min=n,sec=s} | 60
        return string.format("%5.2f %03d %s %% %q", 1.5, 7, true, "a")                  | ` 1.50 007 true % "a"`
        return table.concat({string.find("a.b.c", ".", 3, true)}, ",")                  | 4,4
        return table.concat({string.find("key = v", "(%w+)%s*=()")}, ",")               | 1,5,key,6
        return (string.gsub("hello world", "(o)(%s?)", "%2%1%%"))                       | hell o%wo%rld
        return (("$a $b"):gsub("%$(%a)", {a = 1}))                                      | 1 $b
        return (("abc"):gsub("[^b-c]", string.upper))                                   | Abc
        local s = "" for w in ("x, y"):gmatch("[%a_]+") do s = s .. w end return s      | xy
        return ("f(a(b))c"):match("%b()") .. ("<a><b>"):match("^<(.-)>")                | (a(b))a
        return "" .. math.floor(2.5) .. ("ab"):rep(2)                                   | 2abab
        return tostring(pcall(error, "caught"))                                         | false
        """)
    void runsLua(String source, String expected) {
        assertThat(run(source)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "io",
                "luajava",
                "debug",
                "coroutine",
                "os.execute",
                "os.getenv",
                "os.exit",
                "dofile",
                "loadfile",
                "load",
                "package.loadlib",
                "string.dump"
            })
    void offersNothingThatReachesOutside(String name) {
        assertThat(run("return type(" + name + ")")).isEqualTo("nil");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return string.len('a')",
                "return ('a'):len()",
                "return math.pi",
                "return require('java.lang.Object')"
            })
    void hasNoStringOrMathUnlessAsked(String source) {
        assertThatThrownBy(() -> run(source, LuaScript.Libraries.BASIC)).isInstanceOf(ProblemException.class);
    }

    @Test
    void aScriptSavedOnWindowsRunsLikeACleanOne() {
        assertThat(run("\uFEFF-- note\r\nlocal s = [[a\r\nb]]\r\nreturn s\r\n")).isEqualTo("a\nb");
    }

    @Test
    void oneScriptLeavesNothingForTheNext() {
        run("leftover = 1; string.upper = nil; pcall(function() getmetatable('').__index = {} end)");

        assertThat(run("return ('a'):upper() .. type(leftover)")).isEqualTo("Anil");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        while true do pcall(function() while true do end end) end          | 1 s
        return ("a"):rep(200):find((".-"):rep(20) .. "b")                  | 1 s
        local s = "x" while true do s = s .. s end                         | MiB
        local t = {} for i = 1, 1e9 do t[i] = {} end                       | MiB
        return ("x"):rep(2e9)                                              | MiB
        local s = ("x"):rep(1e6) return (s:gsub(".", s))                   | MiB
        local s, t = ("x"):rep(1e6), {} for i = 1, 1e4 do t[i] = s end return table.concat(t) | MiB
        return unpack({}, 1, 2e9)                                          | MiB
        local function f() return 1 + f() end return f()                   | nested calls
        """)
    void stopsAtItsLimits(String source, String limit) {
        assertThatThrownBy(() -> run(source))
                .isInstanceOf(ProblemException.class)
                .hasMessageContaining(limit);
    }
}
