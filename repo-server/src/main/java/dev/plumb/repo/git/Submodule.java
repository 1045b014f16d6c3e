package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.FileMode;

/** A submodule, as a commit and its {@code .gitmodules} describe it. */
record Submodule(String path, String url, String commit) {
    private static final String FILE = ".gitmodules";
    private static final int LARGEST_FILE = 1 << 20;

    static List<Submodule> of(CommitTree tree) {
        Optional<Directory.Item> file = tree.item(FILE).filter(item -> item.is(FileMode.TYPE_FILE));
        if (file.isEmpty()) {
            return List.of();
        }
        Config config = read(tree, file.get());
        Map<String, Submodule> found = new TreeMap<>();
        for (String name : config.getSubsections("submodule")) {
            String path = value(config, name, "path").replaceFirst("/$", "");
            if (!value(config, name, "update").equals("none")) {
                tree.item(path)
                        .filter(item -> item.is(FileMode.TYPE_GITLINK))
                        .ifPresent(link -> found.put(
                                path,
                                new Submodule(
                                        path,
                                        value(config, name, "url"),
                                        link.id().name())));
            }
        }
        return List.copyOf(found.values());
    }

    /** The URL, with a relative one taken from its parent's as Git does. */
    String urlFrom(String parent) {
        if (!url.startsWith("./") && !url.startsWith("../")) {
            return url;
        }
        String base = parent.replaceFirst("/+$", "");
        String rest = url;
        String separator = "/";
        int firstCut =
                base.contains("://") ? base.indexOf('/', base.indexOf("://") + 3) : Math.max(0, base.indexOf(':'));
        while (rest.startsWith("./") || rest.startsWith("../")) {
            if (rest.startsWith("../")) {
                int cut = base.lastIndexOf('/') < 0 ? base.indexOf(':') : base.lastIndexOf('/');
                if (firstCut < 0 || cut < firstCut) {
                    throw new ProblemException(
                            Reason.INVALID_INPUT, "its URL " + url + " climbs above the host", "Correct " + FILE + ".");
                }
                separator = base.substring(cut, cut + 1);
                base = base.substring(0, cut);
            }
            rest = rest.substring(rest.indexOf('/') + 1);
        }
        return base + separator + rest;
    }

    private static String value(Config config, String name, String key) {
        return requireNonNullElse(config.getString("submodule", name, key), "");
    }

    private static Config read(CommitTree tree, Directory.Item file) {
        try (InputStream content = tree.objects().open(file.id())) {
            byte[] bytes = content.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new ProblemException(Reason.LIMIT_EXCEEDED, FILE + " is larger than 1 MiB", "Shorten it.");
            }
            Config config = new Config();
            config.fromText(new String(bytes, UTF_8).replace("\uFEFF", ""));
            return config;
        } catch (IOException | ConfigInvalidException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT, FILE + " cannot be read: " + e.getMessage(), "Correct it.", e);
        }
    }
}
