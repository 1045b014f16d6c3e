package dev.plumb.sandbox.git;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.TagBuilder;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/**
 * A bare repository on a {@link GitHost}. Its default branch is main.
 *
 * <p>A file's content is text, bytes, a {@link GitFile}, a JSON tree or a supplier of one (written as YAML), or a list of
 * trees (written as one YAML stream). Methods that commit return the commit's id.
 */
public final class GitRepo {
    public static final String MAIN = "main";

    private final Repository repository;
    private final String url;
    private final Gate gate = new Gate();

    private GitRepo(Repository repository, String url) {
        this.repository = repository;
        this.url = url;
    }

    // Once on a machine, JGit spends seconds here timing the file system. It must not do that in the background:
    // its probe files would appear in a folder that the owner is deleting.
    static GitRepo create(Path folder, String url) {
        return unchecked(() -> {
            Repository repository = new FileRepositoryBuilder()
                    .setGitDir(folder.toFile())
                    .setBare()
                    .build();
            repository.create(true);
            repository.updateRef(Constants.HEAD).link(Constants.R_HEADS + MAIN);
            return new GitRepo(repository, url);
        });
    }

    public String url() {
        return url;
    }

    /** The bare repository on disk. */
    public Path directory() {
        return repository.getDirectory().toPath();
    }

    /** The same, for whatever only JGit can do. */
    public Repository repository() {
        return repository;
    }

    /** The newest commit on main. */
    public String head() {
        return resolve(MAIN).name();
    }

    @CanIgnoreReturnValue
    public String commit(String path, Object content) {
        return commit(Map.of(path, content));
    }

    /** Adds or replaces files on main, and keeps the others. */
    @CanIgnoreReturnValue
    public String commit(Map<String, ?> files) {
        return commitOn(MAIN, files);
    }

    /** Commits to a branch. One that does not exist starts from main. */
    @CanIgnoreReturnValue
    public String commitOn(String branch, Map<String, ?> files) {
        return commitOn(branch, "Change " + files.size() + (files.size() == 1 ? " file" : " files"), files);
    }

    @CanIgnoreReturnValue
    public synchronized String commitOn(String branch, String message, Map<String, ?> files) {
        return unchecked(() -> {
            ObjectId tip = repository.resolve(Constants.R_HEADS + branch);
            ObjectId parent = tip == null ? repository.resolve(Constants.R_HEADS + MAIN) : tip;
            try (ObjectInserter inserter = repository.newObjectInserter()) {
                var commit = new CommitBuilder();
                commit.setTreeId(tree(parent, files, inserter));
                commit.setParentIds(Stream.ofNullable(parent).toList());
                commit.setAuthor(author());
                commit.setCommitter(author());
                commit.setMessage(message + "\n");
                ObjectId id = inserter.insert(commit);
                inserter.flush();
                return point(Constants.R_HEADS + branch, id);
            }
        });
    }

    /** Commits the removal of files or folders from main. */
    @CanIgnoreReturnValue
    public String delete(String... paths) {
        return commit(Stream.of(paths).collect(Collectors.toMap(path -> path, path -> GitFile.DELETED)));
    }

    /** Creates a branch, or moves it as a forced push would. */
    public void branch(String name, String revision) {
        point(Constants.R_HEADS + name, resolve(revision));
    }

    /** Creates or moves a lightweight tag. */
    public void tag(String name, String revision) {
        point(Constants.R_TAGS + name, resolve(revision));
    }

    public void annotatedTag(String name, String revision) {
        var tag = new TagBuilder();
        tag.setTag(name);
        tag.setObjectId(resolve(revision), Constants.OBJ_COMMIT);
        tag.setTagger(author());
        tag.setMessage(name + "\n");
        point(Constants.R_TAGS + name, unchecked(() -> {
            try (ObjectInserter inserter = repository.newObjectInserter()) {
                ObjectId id = inserter.insert(tag);
                inserter.flush();
                return id;
            }
        }));
    }

    /** Removes a branch or tag, given in full, such as {@code refs/heads/topic}. */
    public void deleteRef(String ref) {
        unchecked(() -> forced(ref).delete());
    }

    /** Packs the objects and indexes what each commit reaches, as hosts do. Otherwise a fetch reads every folder. */
    public void pack() {
        try (Git git = Git.wrap(repository)) {
            git.gc().call();
        } catch (GitAPIException e) {
            throw new IllegalStateException("cannot pack " + url, e);
        }
    }

    /** Sends the webhook that GitHub would send for the newest commit on main. */
    public void announcePush(String webhookUrl) {
        String head = head();
        PushEvent.send(URI.create(webhookUrl), url, head, changedBy(head));
    }

    private List<String> changedBy(String commit) {
        return unchecked(() -> {
            try (var walk = new TreeWalk(repository)) {
                ObjectId before = repository.resolve(commit + "~^{tree}");
                if (before == null) {
                    return List.of();
                }
                walk.reset(before, resolve(commit + "^{tree}"));
                walk.setRecursive(true);
                walk.setFilter(TreeFilter.ANY_DIFF);
                var paths = new ArrayList<String>();
                while (walk.next()) {
                    paths.add(walk.getPathString());
                }
                return paths;
            }
        });
    }

    /** Answers every request with 503, until {@link #recover}. */
    public void goDown() {
        gate.goDown();
    }

    /** Leaves every request unanswered, until {@link #recover}. */
    public void hang() {
        gate.hang();
    }

    public void recover() {
        gate.recover();
    }

    /** Asks for HTTP basic authentication from now on. */
    public void requirePassword(String user, String password) {
        gate.require(user, password);
    }

    /** How many HTTP requests have arrived, refused ones included. */
    public int requests() {
        return gate.requests();
    }

    Gate gate() {
        return gate;
    }

    private ObjectId tree(@Nullable ObjectId parent, Map<String, ?> files, ObjectInserter inserter) throws IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
            DirCache index =
                    parent == null ? DirCache.newInCore() : DirCache.read(reader, resolve(parent.name() + "^{tree}"));
            DirCacheEditor editor = index.editor();
            for (Map.Entry<String, ?> entry : files.entrySet()) {
                GitFile file = GitFile.of(entry.getValue());
                if (file.mode() == FileMode.MISSING) {
                    editor.add(
                            index.findEntry(entry.getKey()) >= 0
                                    ? new DirCacheEditor.DeletePath(entry.getKey())
                                    : new DirCacheEditor.DeleteTree(entry.getKey()));
                } else {
                    ObjectId id = file.mode() == FileMode.GITLINK
                            ? ObjectId.fromString(file.bytes(), 0)
                            : inserter.insert(Constants.OBJ_BLOB, file.bytes());
                    editor.add(put(entry.getKey(), file.mode(), id));
                }
            }
            editor.finish();
            return index.writeTree(inserter);
        }
    }

    private static DirCacheEditor.PathEdit put(String path, FileMode mode, ObjectId id) {
        return new DirCacheEditor.PathEdit(path) {
            @Override
            public void apply(DirCacheEntry entry) {
                entry.setFileMode(mode);
                entry.setObjectId(id);
            }
        };
    }

    private ObjectId resolve(String revision) {
        return unchecked(
                () -> requireNonNull(repository.resolve(revision), () -> url + " has no revision " + revision));
    }

    @CanIgnoreReturnValue
    private String point(String ref, ObjectId id) {
        RefUpdate.Result result = unchecked(() -> {
            RefUpdate update = forced(ref);
            update.setNewObjectId(id);
            return update.update();
        });
        return switch (result) {
            case NEW, FORCED, FAST_FORWARD, NO_CHANGE -> id.name();
            default -> throw new IllegalStateException("cannot update " + ref + " in " + url + ": " + result);
        };
    }

    private RefUpdate forced(String ref) throws IOException {
        RefUpdate update = repository.updateRef(ref);
        update.setForceUpdate(true);
        return update;
    }

    private static PersonIdent author() {
        return new PersonIdent("Plumb sandbox", "sandbox@example.com");
    }

    @CanIgnoreReturnValue
    private static <T> T unchecked(GitCall<T> call) {
        try {
            return call.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface GitCall<T> {
        T run() throws IOException;
    }
}
