package dev.plumb.cli.preview;

import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.repo.Inputs;
import dev.plumb.repo.tree.SourceTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Tells from the text of files, without parsing or rendering them, whether Applications may come of them. */
final class Clues {
    private static final Pattern KIND = Pattern.compile("kind[\"']?\\s*:\\s*[\"']?Application");
    private static final long LARGEST_FILE = 50_000_000;

    /** Rising, so that a directory's is the greatest of its files'. */
    private enum Clue {
        NONE,
        NAMES_THE_REPOSITORY,
        NAMES_THE_KIND
    }

    private final Proposal proposal;
    private final Map<String, Clue> byEntryId = new ConcurrentHashMap<>();

    Clues(Proposal proposal) {
        this.proposal = proposal;
    }

    /** Whether a file, or any file beneath a directory, spells out an Application or an ApplicationSet. */
    boolean namesTheKind(SourceTree tree, SourceTree.Entry entry) {
        return clue(tree, entry) == Clue.NAMES_THE_KIND;
    }

    /**
     * Whether a source may render Applications. Where its templates are out of sight, on another host or in an archive,
     * they would have to be told this repository's URL to matter.
     */
    boolean mayDefineApplications(Application app, List<Inputs> sources) {
        Clue strongest = sources.stream()
                .flatMap(source -> source.reads().stream())
                .map(read -> clue(read.tree(), read.entry()))
                .max(Comparator.naturalOrder())
                .orElse(Clue.NONE);
        boolean outOfSight = !sources.stream().allMatch(Inputs::local);
        return strongest == Clue.NAMES_THE_KIND || (outOfSight && (strongest != Clue.NONE || passesOnTheUrl(app)));
    }

    /** Whether the options of a source, such as inline Helm values, hold the repository's URL. */
    boolean passesOnTheUrl(Application app) {
        return app.spec().allSources().stream()
                .map(source -> Json.compact(Binder.write(source).without(List.of("repoURL", "path"))))
                .anyMatch(options -> options.contains("ARGOCD_APP_SOURCE_REPO_URL")
                        || proposal.isMentionedIn(options.toLowerCase(Locale.ROOT)));
    }

    static byte[] read(SourceTree tree, SourceTree.Entry file) {
        try (InputStream content = tree.open(file)) {
            return content.readAllBytes();
        } catch (IOException e) {
            throw new ProblemException(Reason.UNAVAILABLE, file.path() + " cannot be read: " + e.getMessage(), "", e);
        }
    }

    private Clue clue(SourceTree tree, SourceTree.Entry entry) {
        Clue known = byEntryId.get(entry.id());
        if (known == null) {
            known = entry.isFile()
                    ? clueInFile(tree, entry)
                    : tree.list(entry.path()).stream()
                            .map(child -> clue(tree, child))
                            .max(Comparator.naturalOrder())
                            .orElse(Clue.NONE);
            byEntryId.put(entry.id(), known);
        }
        return known;
    }

    private Clue clueInFile(SourceTree tree, SourceTree.Entry file) {
        if (file.path().endsWith(".tgz")) {
            // A packed chart cannot be searched, so it is rendered only if its name suggests Argo CD's resources.
            return file.name().contains("argo") ? Clue.NAMES_THE_KIND : Clue.NONE;
        } else if (tree.size(file) > LARGEST_FILE) {
            return Clue.NONE;
        }
        // Without its zero bytes, UTF-16 reads as plain text.
        String text = new String(read(tree, file), StandardCharsets.ISO_8859_1).replace("\0", "");
        if (text.contains("argoproj.io") && KIND.matcher(text).find()) {
            return Clue.NAMES_THE_KIND;
        }
        return proposal.isMentionedIn(text.toLowerCase(Locale.ROOT)) ? Clue.NAMES_THE_REPOSITORY : Clue.NONE;
    }
}
