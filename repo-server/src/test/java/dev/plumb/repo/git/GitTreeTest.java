package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.groups.Tuple.tuple;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.repo.tree.SourceTree.Entry;
import dev.plumb.repo.tree.SourceTree.Kind;
import dev.plumb.sandbox.git.GitFile;
import dev.plumb.sandbox.git.GitHost;
import dev.plumb.sandbox.git.GitRepo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GitTreeTest extends GitFixture {
    @Test
    void findsEveryNameThoughGitSortsDirectoriesOddly() {
        Random random = new Random(1);
        Map<String, String> files = new TreeMap<>();
        Set<String> names = new TreeSet<>();
        for (int i = 0; i < 300; i++) {
            String name = "a"
                    + random.ints(random.nextInt(4), 0, 6)
                            .mapToObj(at -> "-.0a é".substring(at, at + 1))
                            .collect(Collectors.joining());
            if (names.add(name)) {
                files.put(random.nextBoolean() ? name : name + "/file", name);
            }
        }
        repo.commit(files);
        GitTree tree = open("main");

        assertThat(tree.list("")).extracting(Entry::name).containsExactlyElementsOf(names);
        for (String name : names) {
            assertThat(tree.entry(name).orElseThrow().kind())
                    .isEqualTo(files.containsKey(name) ? Kind.FILE : Kind.DIRECTORY);
            assertThat(tree.entry(name + "/file").isPresent()).isEqualTo(!files.containsKey(name));
            assertThat(tree.entry(name + "z")).isEmpty();
        }
    }

    @Test
    void anIdChangesExactlyWhenSomethingBeneathItDoes() {
        repo.commit(Map.of(
                "apps/a/x", "1", "apps/b/x", "1", "apps/b/link", GitFile.symlink("x"), "run", GitFile.executable("")));
        GitTree before = open("main");
        repo.commit("apps/a/link", GitFile.symlink("../b"));
        GitTree after = open("main");

        assertThat(after.entry("apps/b")).isEqualTo(before.entry("apps/b"));
        assertThat(after.entry("apps/a")).isNotEqualTo(before.entry("apps/a"));
        assertThat(after.entry("apps/a/link/x")).isEmpty();
        assertThat(after.entry("run").orElseThrow().kind()).isEqualTo(Kind.EXECUTABLE);
        assertThat(before.symlinks()).extracting(Entry::path).containsExactly("apps/b/link");
        assertThat(after.symlinks()).extracting(Entry::path).containsExactly("apps/a/link", "apps/b/link");
        assertThat(open("HEAD")).isSameAs(after);
    }

    @Test
    void submodulesLookLikeDirectoriesAndUseTheirParentsCredentials() throws IOException {
        GitRepo inner = host.repo("inner");
        GitRepo middle = host.repo("middle");
        String pinned = inner.commit(Map.of("a.yaml", "pinned", "link", GitFile.symlink("a.yaml")));
        inner.commit("a.yaml", "later");
        mount(repo, "vendor/middle", "../middle.git", mount(middle, "inner", inner.url(), pinned));
        List.of(repo, middle, inner).forEach(each -> each.requirePassword("git", "shared-word"));
        setup.repository(repo.url(), "username", "git", "password", "shared-word");

        GitTree tree = open("main");
        assertThat(Setup.text(tree, "vendor/middle/inner/a.yaml")).isEqualTo("pinned");
        assertThat(tree.list("vendor"))
                .extracting(Entry::path, Entry::kind)
                .containsExactly(tuple("vendor/middle", Kind.DIRECTORY));
        assertThat(tree.symlinks()).extracting(Entry::path).containsExactly("vendor/middle/inner/link");
        refusal(setup.query(inner.url(), pinned)).hasMessageContaining("authentication required");

        setup.parameter("reposerver.enable.git.submodule", "false");
        assertThat(open("main").entry("vendor/middle")).isEmpty();
        assertThat(open("main").entry("vendor")).isNotEqualTo(tree.entry("vendor"));
    }

    @Test
    void aSubmoduleElsewhereGetsNoCredentialsAndNoLocalFiles() {
        try (GitHost other = GitHost.start(folder.resolve("other"))) {
            GitRepo foreign = other.repo("foreign");
            String commit = foreign.commit("a", "1");
            foreign.requirePassword("git", "shared-word");
            setup.repository(repo.url(), "username", "git", "password", "shared-word");

            mount(repo, "lib", foreign.url(), commit);
            refusal("main").hasMessageContainingAll("submodule lib", "authentication required");
            mount(repo, "lib", foreign.directory().toString(), commit);
            refusal("main").hasMessageContaining("may not refer to the local path");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "https://example.com/team/shop.git/, ../lib.git,         https://example.com/team/lib.git",
        "https://example.com/team/shop,      ./lib,              https://example.com/team/shop/lib",
        "git@example.com:team/shop.git,      ../../other/lib,    git@example.com:other/lib",
    })
    void relativeSubmoduleUrlsStartFromTheirParents(String parent, String relative, String full) {
        assertThat(new Submodule("lib", relative, "").urlFrom(parent)).isEqualTo(full);
        assertThatThrownBy(() -> new Submodule("lib", "../../../x", "").urlFrom(parent))
                .hasMessageContaining("above the host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", ".git", "a/b"})
    void aNameThatCouldLeaveACheckoutIsRefused(String name) {
        byte[] tree = ("40000 " + name + "\0" + "x".repeat(20)).getBytes(UTF_8);
        assertThatThrownBy(() -> new Directory(tree)).isInstanceOf(IOException.class);
    }

    @CanIgnoreReturnValue
    private static String mount(GitRepo parent, String path, String url, String commit) {
        return parent.commit(Map.of(
                ".gitmodules",
                "\uFEFF[submodule \"lib\"]\r\n\tpath = " + path + "\r\n\turl = " + url + "\r\n",
                path,
                GitFile.submodule(commit)));
    }
}
