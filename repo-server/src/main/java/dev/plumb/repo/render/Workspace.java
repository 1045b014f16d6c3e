package dev.plumb.repo.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.Internal;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.yaml.FileText;
import dev.plumb.repo.tree.SourceTree;
import dev.plumb.repo.tree.SourceTree.Entry;
import dev.plumb.repo.tree.SourceTree.Kind;
import dev.plumb.repo.tree.TreePaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The files that a render reads. A tool is given these and no others, so whatever can change its output is in
 * {@link #digest}: an input that a planner overlooked makes the tool fail, and never makes a render stale.
 */
public final class Workspace {
    /** How a file is handed to a tool. Of two forms for one file, the earlier holds. */
    public enum Form {
        EXACT,
        /** Text that the tool parses, which is rewritten as plain UTF-8 if it was saved in another way. */
        TEXT,
        /** Exact, unless it is also known to be parsed. */
        UNKNOWN
    }

    // A tool may make the folder that a dangling symlink passes through, and its ".." would then lead somewhere
    // unchecked.
    private static final Link DANGLING = new Link("missing-target");

    private sealed interface Item {}

    private record Copy(SourceTree tree, Entry entry, Form form) implements Item {}

    private record Text(String text) implements Item {}

    private record Link(String target) implements Item {}

    private record Folder() implements Item {}

    private final SortedMap<String, Item> items = new TreeMap<>();
    private final Set<String> wholeFolders = new HashSet<>();

    /** Adds what a path leads to and the way there, but not what a directory holds. */
    @CanIgnoreReturnValue
    public Optional<Entry> add(TreeView view, String path, Form form) {
        TreeView.Route route = view.route(path);
        route.way().forEach(step -> put(view, step, form));
        route.target().ifPresent(target -> put(view, target, form));
        return route.target();
    }

    /** Adds a directory with everything beneath it, and whatever its symlinks lead to. */
    public void addAll(TreeView view, Entry directory) {
        addAll(view, directory, path -> Form.EXACT);
    }

    /** As {@link #addAll(TreeView, Entry)}, with the form of each file chosen by its path from the directory. */
    public void addAll(TreeView view, Entry directory, Function<String, Form> forms) {
        if (!wholeFolders.add(view.mounted(directory.path()))) {
            return;
        }
        put(view, directory, Form.EXACT);
        for (Entry entry : view.walk(directory)) {
            String relative = TreePaths.below(directory.path(), entry.path());
            if (entry.kind() == Kind.SYMLINK) {
                add(view, entry.path(), forms.apply(relative))
                        .filter(target -> target.kind() == Kind.DIRECTORY)
                        .ifPresent(
                                target -> addAll(view, target, path -> forms.apply(TreePaths.child(relative, path))));
            } else {
                put(view, entry, forms.apply(relative));
            }
        }
    }

    /** Adds a file under a path of the caller's choosing. */
    public void place(String path, TreeView view, Entry file, Form form) {
        items.put(path, new Copy(view.tree(), file, form));
    }

    /** Adds a file with this text, in place of any other at that path. */
    public void write(String path, String text) {
        items.put(path, new Text(text));
    }

    /** Takes out what was added at a path, and beneath it. */
    @Internal
    public void remove(String path) {
        items.remove(path);
        // "0" is the character after "/".
        items.subMap(path + "/", path + "0").clear();
    }

    /** Shows each file of a tree that was added, and each text. */
    public void forEachFile(BiConsumer<SourceTree, Entry> files, Consumer<String> texts) {
        for (Item item : items.values()) {
            if (item instanceof Copy copy) {
                files.accept(copy.tree(), copy.entry());
            } else if (item instanceof Text written) {
                texts.accept(written.text());
            }
        }
    }

    String digest() {
        List<String> parts = new ArrayList<>();
        items.forEach((path, item) -> {
            parts.add(path);
            if (item instanceof Copy copy) {
                parts.add(copy.entry().kind() + " " + copy.form() + " "
                        + copy.entry().id());
            } else if (item instanceof Text written) {
                parts.add("text " + written.text());
            } else {
                parts.add(item instanceof Link link ? "link " + link.target() : "folder");
            }
        });
        return Plan.digestOf(parts);
    }

    /** The size of the files that it copies from trees. */
    long bytes() {
        return items.values().stream()
                .mapToLong(item -> item instanceof Copy copy ? copy.tree().size(copy.entry()) : 0)
                .sum();
    }

    // Symlinks come last, so that nothing is ever written through one.
    void writeTo(Path root, RenderSettings settings) throws IOException {
        Set<Path> made = new HashSet<>(Set.of(root));
        long bytes = 0;
        for (var entry : items.entrySet()) {
            Path file = fileFor(root, entry.getKey());
            Path folder = entry.getValue() instanceof Folder ? file : requireNonNull(file.getParent());
            if (made.add(folder)) {
                Files.createDirectories(folder);
            }
            if (entry.getValue() instanceof Text written) {
                Files.write(file, written.text().getBytes(UTF_8));
            } else if (entry.getValue() instanceof Copy copy) {
                bytes += copy.tree().size(copy.entry());
                if (bytes > settings.chartBytes()) {
                    throw RenderSettings.exceeded(
                            "the source's files come to more than " + settings.chartBytes() + " bytes",
                            RenderSettings.CHART_SIZE);
                }
                write(copy, file, settings);
            }
        }
        for (var entry : items.entrySet()) {
            if (entry.getValue() instanceof Link link) {
                Files.createSymbolicLink(fileFor(root, entry.getKey()), pathOf(link.target()));
            }
        }
    }

    private void put(TreeView view, Entry entry, Form form) {
        Item item =
                switch (entry.kind()) {
                    case DIRECTORY -> new Folder();
                    case SYMLINK -> view.find(entry.path()).isPresent() ? new Link(view.targetOf(entry)) : DANGLING;
                    case FILE, EXECUTABLE -> new Copy(view.tree(), entry, form);
                };

        items.merge(
                view.mounted(entry.path()),
                item,
                (known, next) -> known instanceof Copy copy && form.compareTo(copy.form()) < 0 ? next : known);
    }

    private static void write(Copy copy, Path file, RenderSettings settings) throws IOException {
        try (InputStream content = copy.tree().open(copy.entry())) {
            if (copy.form() == Form.TEXT && copy.tree().size(copy.entry()) <= settings.fileBytes()) {
                Files.write(file, FileText.asPlainUtf8(content.readAllBytes()));
            } else {
                Files.copy(content, file);
            }
        }
        if (copy.entry().kind() == Kind.EXECUTABLE) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        }
    }

    // Git can store a tree with an entry named "..", though it never makes one.
    private static Path fileFor(Path root, String path) {
        if (!TreePaths.join("", path).equals(Optional.of(path))) {
            throw new ProblemException(Reason.INVALID_INPUT, path + " is not a usable file name", "Rename it.");
        }
        return root.resolve(pathOf(path));
    }

    private static Path pathOf(String path) {
        try {
            return Path.of(path);
        } catch (InvalidPathException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "the file name " + path + " cannot be written on this system",
                    "Rename it, or run Plumb in a UTF-8 locale (LC_ALL=C.UTF-8).",
                    e);
        }
    }
}
