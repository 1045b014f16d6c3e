package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.source.RepoFiles;
import dev.plumb.repo.tree.SourceTree;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Lists a whole tree and reads some of its files, within limits. */
final class TreeFiles {
    private static final long LARGEST_FILE = 50_000_000;
    private static final long MOST_BYTES = 100_000_000;
    private static final int MOST_ENTRIES = 1_000_000;
    private static final int MOST_LINKS = 40;
    private static final int LONGEST_TARGET = 4096;

    private TreeFiles() {}

    /** A symlink to a file reads as that file. One that dangles or leads to a directory is listed, with no content. */
    static RepoFiles read(SourceTree tree, Predicate<String> wanted, String unverified) {
        List<SourceTree.Entry> entries = everyFile(tree);
        Map<String, byte[]> contents = new TreeMap<>();
        long total = 0;
        for (SourceTree.Entry entry : entries) {
            Optional<SourceTree.Entry> file = wanted.test(entry.path()) ? follow(tree, entry) : Optional.empty();
            if (file.isPresent()) {
                long size = tree.size(file.get());
                total += size;
                if (size > LARGEST_FILE || total > MOST_BYTES) {
                    throw tooLarge(entry.path() + ": one file may have 50 MB, and all that are read 100 MB");
                }
                contents.put(entry.path(), bytes(tree, file.get(), (int) size));
            }
        }
        return new RepoFiles(
                tree.revision(), entries.stream().map(SourceTree.Entry::path).toList(), contents, unverified);
    }

    private static List<SourceTree.Entry> everyFile(SourceTree tree) {
        List<SourceTree.Entry> files = new ArrayList<>();
        Deque<SourceTree.Entry> pending = new ArrayDeque<>(tree.list(""));
        for (int seen = 0; !pending.isEmpty(); seen++) {
            SourceTree.Entry entry = pending.removeLast();
            if (seen > MOST_ENTRIES) {
                throw tooLarge("the repository has more than " + MOST_ENTRIES + " files and directories");
            } else if (entry.kind() == SourceTree.Kind.DIRECTORY) {
                pending.addAll(tree.list(entry.path()));
            } else {
                files.add(entry);
            }
        }
        files.sort(Comparator.comparing(SourceTree.Entry::path));
        return files;
    }

    private static Optional<SourceTree.Entry> follow(SourceTree tree, SourceTree.Entry start) {
        Deque<String> ahead = new ArrayDeque<>(List.of(start.path().split("/")));
        Deque<String> behind = new ArrayDeque<>();
        for (int links = 0; !ahead.isEmpty() && links <= MOST_LINKS; ) {
            String segment = ahead.removeFirst();
            if (segment.equals("..")) {
                if (behind.pollLast() == null) {
                    throw leavesRepository(start);
                }
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                behind.addLast(segment);
                Optional<SourceTree.Entry> link =
                        tree.entry(String.join("/", behind)).filter(entry -> entry.kind() == SourceTree.Kind.SYMLINK);
                if (link.isPresent()) {
                    String target = new String(bytes(tree, link.get(), LONGEST_TARGET), UTF_8);
                    if (target.startsWith("/")) {
                        throw leavesRepository(start);
                    }
                    links++;
                    behind.removeLast();
                    new ArrayDeque<>(List.of(target.split("/")))
                            .descendingIterator()
                            .forEachRemaining(ahead::addFirst);
                }
            }
        }
        return ahead.isEmpty()
                ? tree.entry(String.join("/", behind)).filter(SourceTree.Entry::isFile)
                : Optional.empty();
    }

    private static byte[] bytes(SourceTree tree, SourceTree.Entry entry, int most) {
        try (InputStream content = tree.open(entry)) {
            return content.readNBytes(most);
        } catch (IOException e) {
            throw new ProblemException(Reason.UNAVAILABLE, entry.path() + " cannot be read: " + e.getMessage(), "", e);
        }
    }

    private static ProblemException leavesRepository(SourceTree.Entry link) {
        return new ProblemException(
                Reason.FORBIDDEN, link.path() + " is a symlink that leads out of the repository", "Remove it.");
    }

    private static ProblemException tooLarge(String cause) {
        return new ProblemException(Reason.LIMIT_EXCEEDED, cause, "Narrow the paths that are asked for.");
    }
}
