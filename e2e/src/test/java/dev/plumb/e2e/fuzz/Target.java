package dev.plumb.e2e.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.project.ProjectRules;
import dev.plumb.api.project.SyncWindows;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.semver.Version;
import dev.plumb.api.semver.VersionRange;
import dev.plumb.api.source.Push;
import dev.plumb.api.text.Glob;
import dev.plumb.api.text.LabelSelector;
import dev.plumb.api.yaml.FileText;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.expr.Expression;
import dev.plumb.controller.template.GoTemplate;
import dev.plumb.controller.template.Values;
import dev.plumb.e2e.Lab;
import dev.plumb.server.rbac.Caller;
import dev.plumb.server.rbac.Permission;
import dev.plumb.server.rbac.Permissions;
import dev.plumb.server.webhook.Webhooks;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.eclipse.jgit.transport.URIish;
import tools.jackson.core.JsonPointer;

/** A parser, and what must hold of it for any input. Where it takes several texts, they are the input's lines. */
enum Target {
    TEMPLATE {
        @Override
        void exercise(byte[] input) {
            assertThat(GoTemplate.parse("template", text(input), GoTemplate.Options.DEFAULT)
                            .render(DATA))
                    .hasSizeLessThanOrEqualTo(4 << 20);
        }
    },
    EXPRESSION {
        @Override
        void exercise(byte[] input) {
            Expression.parse(text(input)).evaluate(DATA);
        }
    },
    GLOB {
        @Override
        void exercise(byte[] input) {
            String pattern = line(input, 0);
            for (Glob dialect : Glob.values()) {
                assertThat(!dialect.matches(pattern, line(input, 1)) || dialect.isValid(pattern))
                        .as("only a valid pattern matches")
                        .isTrue();
            }
            Glob.matchesGlobOrRegex(pattern, line(input, 1));
        }
    },
    /** Credentials are chosen by this parser and sent by OkHttp or JGit, so all three must agree on the host. */
    URL {
        @Override
        void exercise(byte[] input) {
            String url = text(input).strip();
            RepoUrls.identity(url);
            RepoUrls.display(url);
            if (Stream.of("https://", "ssh://git@").anyMatch(start -> Repositories.covers(start + HOST, url))) {
                assertThat(dialledHost(url)).isIn(Optional.empty(), Optional.of(HOST));
            }
        }
    },
    RANGE {
        @Override
        void exercise(byte[] input) {
            List<String> names = List.of("0.0.1", "v1.2.3", "2.0.0-rc.1", line(input, 1));
            VersionRange.ofRevision(line(input, 0))
                    .flatMap(range -> range.highest(names))
                    .ifPresent(highest -> assertThat(highest).isIn(names));
            Version.parse(line(input, 1)).ifPresent(version -> assertThat(
                            Version.parse(version.toString()).orElseThrow())
                    .isEqualByComparingTo(version));
        }
    },
    MANIFEST {
        @Override
        void exercise(byte[] input) {
            FileText file = FileText.decode(input);
            Yaml.readEach(file, "a.yaml", new Yaml.Limits(1_000_000, 1_000_000, 20_000, 200), document -> {
                assertThat(Yaml.lineOf(file, document, JsonPointer.compile("/metadata/labels/0")))
                        .isPositive();
                assertThat(Yaml.read(Yaml.write(document.value()), "as written"))
                        .isEqualTo(document.value());
            });
        }
    },
    POLICY {
        @Override
        void exercise(byte[] input) {
            for (String mode : List.of("glob", "regex")) {
                Installation installation = installation(Map.of(
                        "kind", "ConfigMap",
                        "metadata", Map.of("name", "argocd-rbac-cm"),
                        "data", Map.of("policy.csv", text(input), "policy.matchMode", mode)));
                Permissions permissions = new Permissions(() -> installation);
                Permission sync = Permission.parse("applications", "sync", "shop/web");
                boolean allowed = permissions.allows(new Caller(Caller.Kind.LOGIN, "ci", Json.object(), ""), sync);
                assertThat(allowed && permissions.fault().isPresent())
                        .as("a malformed policy allows nothing")
                        .isFalse();
                assertThat(permissions.allows(Caller.ANONYMOUS, sync)).isFalse();
            }
        }
    },
    CRON {
        @Override
        void exercise(byte[] input) {
            var window = Map.of(
                    "kind", "deny", "schedule", line(input, 0), "duration", line(input, 1), "timeZone", line(input, 2));
            Installation installation = installation(Map.of(
                    "kind",
                    "AppProject",
                    "metadata",
                    Map.of("name", "shop"),
                    "spec",
                    Map.of("syncWindows", List.of(window))));
            SyncWindows windows = SyncWindows.of(ProjectRules.of(installation, "shop"));
            Instant now = Instant.parse("2024-03-31T00:30:00Z");
            windows.active(now);
            windows.nextChange(now).ifPresent(next -> assertThat(next).isAfter(now));
        }
    },
    SELECTOR {
        @Override
        void exercise(byte[] input) {
            LabelSelector.parse(text(input)).matches(Map.of("tier", "web", "size", "3"));
        }
    },
    WEBHOOK {
        @Override
        void exercise(byte[] input) {
            for (Push push : Webhooks.receive(
                    Map.of("x-github-event", "push"), input, Installation.of("argocd", List.of()), Instant.EPOCH)) {
                RepoUrls.matches(push, "https://" + HOST + "/shop.git", "1.*");
            }
        }
    };

    private static final String HOST = "git.example.com";
    private static final Pattern JAVA_WORDS =
            Pattern.compile("java\\.\\w+\\.|dev\\.plumb\\.|Cannot invoke|out of bounds for|For input string");

    @SuppressWarnings("ImmutableEnumChecker") // Nothing that is rendered changes its data.
    private static final Map<String, Object> DATA = Values.asMap(Values.ofObject(Yaml.read(
            "{name: web, count: 3, ratio: 0.5, list: [a, 1, null], app: {status: {phase: Failed, at: '2024-03-31T00:30:00Z'}}}",
            "data")));

    abstract void exercise(byte[] input);

    /** Passes if the parser takes the input, or refuses it in words meant for a person. */
    void check(byte[] input) {
        try {
            exercise(input);
        } catch (ProblemException e) {
            boolean leaksJava = JAVA_WORDS.matcher(e.getMessage()).find()
                    && !JAVA_WORDS.matcher(text(input)).find();
            if (e.reason() == Reason.INTERNAL || leaksJava || e.getMessage().startsWith("as written")) {
                throw e;
            }
        }
    }

    /** The folder of its seeds and past findings. */
    Path inputs() {
        return Lab.home().resolve("e2e/src/test/fuzz").resolve(toString());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static Optional<String> dialledHost(String url) {
        try {
            return RepoUrls.isSsh(url)
                    ? Optional.ofNullable(new URIish(url).getHost()).map(host -> host.toLowerCase(Locale.ROOT))
                    : Optional.ofNullable(HttpUrl.parse(url)).map(HttpUrl::host);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static Installation installation(Map<String, Object> object) {
        return Installation.of("argocd", List.of(Binder.tree(object)));
    }

    private static String text(byte[] input) {
        return new String(input, UTF_8);
    }

    private static String line(byte[] input, int index) {
        return text(input).lines().skip(index).findFirst().orElse("");
    }
}
