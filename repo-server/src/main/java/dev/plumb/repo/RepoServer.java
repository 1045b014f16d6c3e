package dev.plumb.repo;

import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.Internal;
import dev.plumb.api.config.HeapShare;
import dev.plumb.api.json.Binder;
import dev.plumb.api.model.ObjectName;
import dev.plumb.api.model.Source;
import dev.plumb.api.problem.Problem;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.repository.Repositories;
import dev.plumb.api.repository.Repository;
import dev.plumb.api.source.CommitInfo;
import dev.plumb.api.source.ManifestSource;
import dev.plumb.api.source.PathsRead;
import dev.plumb.api.source.Push;
import dev.plumb.api.source.RenderRequest;
import dev.plumb.api.source.Rendered;
import dev.plumb.api.source.RepoFiles;
import dev.plumb.api.source.RepoQuery;
import dev.plumb.api.source.RepoRefs;
import dev.plumb.api.text.Digests;
import dev.plumb.repo.git.GitStore;
import dev.plumb.repo.git.LfsDownloadPending;
import dev.plumb.repo.git.Signatures;
import dev.plumb.repo.plugin.PluginDefinition;
import dev.plumb.repo.plugin.PluginPlanner;
import dev.plumb.repo.registry.Artifacts;
import dev.plumb.repo.registry.ChartQuery;
import dev.plumb.repo.registry.Upload;
import dev.plumb.repo.render.RenderSettings;
import dev.plumb.repo.render.Scratch;
import dev.plumb.repo.render.SourceJob;
import dev.plumb.repo.tree.FolderTree;
import dev.plumb.repo.tree.SourceTree;
import dev.plumb.repo.tree.TreeChanges;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifest source that fetches and renders in this process. */
public final class RepoServer implements ManifestSource, AutoCloseable {
    private static final Rendered.Content NOTHING = new Rendered.Content("", List.of(), Digests.sha256(""), List.of());

    /**
     * @param workDir holds clones, downloads and checkouts; anything in it may be lost at any time
     * @param localRoots the folders beneath which local paths and file:// URLs may be read
     * @param programs finds helm, kustomize or jsonnet by name. It is asked only when one is needed, and may block.
     * @param cacheBytes how much memory rendered manifests may take
     * @param environment says where the sockets of plugin sidecars are, and holds the variables that plugins may be shown
     * @param plugins to run in place of sidecars
     */
    public record Options(
            Path workDir,
            List<Path> localRoots,
            Function<String, Optional<Path>> programs,
            long cacheBytes,
            @Internal Map<String, String> environment,
            @Internal List<PluginDefinition> plugins) {
        /** With this process's environment. */
        public Options(
                Path workDir, List<Path> localRoots, Function<String, Optional<Path>> programs, long cacheBytes) {
            this(workDir, localRoots, programs, cacheBytes, System.getenv(), List.of());
        }

        /** With no local folders, programs from the PATH, and an eighth of the heap for the cache. */
        public static Options of(Path workDir) {
            return new Options(workDir, List.of(), Options::onPath, HeapShare.RENDER_CACHE.bytes());
        }

        public Options withLocalRoots(List<Path> roots) {
            return new Options(workDir, List.copyOf(roots), programs, cacheBytes, environment, plugins);
        }

        public Options withPrograms(Function<String, Optional<Path>> finder) {
            return new Options(workDir, localRoots, finder, cacheBytes, environment, plugins);
        }

        @Internal
        public Options withPlugins(List<PluginDefinition> definitions, Map<String, String> variables) {
            return new Options(workDir, localRoots, programs, cacheBytes, variables, definitions);
        }

        public static Optional<Path> onPath(String program) {
            return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
                    .filter(folder -> !folder.isEmpty())
                    .map(folder -> Path.of(folder, program))
                    .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                    .findFirst();
        }
    }

    /** @param source as it is rendered, which for a local directory has another path */
    private record Opened(Source source, String revision, SourceTree tree, String unverified) {}

    private final GitStore git;
    private final Scratch scratch;
    private final Artifacts artifacts;
    private final PluginPlanner plugins;
    private final RenderCache cache;
    private final BrokenFileGuard brokenFiles;

    private RepoServer(Options options) {
        this.git = new GitStore(options.workDir().resolve("git"), options.localRoots());
        this.scratch = new Scratch(options.workDir().resolve("render"));
        this.artifacts = new Artifacts(scratch);
        this.plugins = new PluginPlanner(options.plugins(), options.environment(), scratch);
        this.cache = new RenderCache(new SourcePlanner(git, artifacts, plugins), scratch, options);
        this.brokenFiles = new BrokenFileGuard(cache);
    }

    /** Starts no thread and touches no disk until something is asked of it. */
    public static RepoServer open(Options options) {
        return new RepoServer(options);
    }

    @Override
    public CompletableFuture<Rendered> render(RenderRequest request) {
        return render(request, Map.of());
    }

    /** Renders with folders on disk standing in for the Git repositories with these URLs, whatever the revision. */
    public CompletableFuture<Rendered> render(RenderRequest request, Map<String, Path> workingTrees) {
        return renderAll(request, index -> {
            Source source = request.sources().get(index);
            return workingTrees.entrySet().stream()
                    .filter(tree -> source.chart().isEmpty()
                            && RepoUrls.identity(tree.getKey()).equals(RepoUrls.identity(source.repoURL())))
                    .findFirst()
                    .map(tree -> CompletableFuture.completedFuture(local(request, source, tree.getValue())))
                    .orElseGet(() -> open(request, index));
        });
    }

    /**
     * Renders with a directory on disk in place of the first source that has a path or a chart.
     *
     * @param repoRoot the folder that its paths may not leave; by default the Git working tree around it, if any
     */
    public CompletableFuture<Rendered> renderLocal(RenderRequest request, Path directory, @Nullable Path repoRoot) {
        return renderReplacingFirst(request, source -> {
            LocalDirectory local = LocalDirectory.of(directory, repoRoot, source.path());
            return local(request, at(source, local.path()), local.root());
        });
    }

    @Override
    public CompletableFuture<Rendered> renderArchive(RenderRequest request, byte[] archive) {
        return CompletableFuture.supplyAsync(
                        () -> Upload.unpack(archive, scratch, RenderSettings.of(request.installation())))
                .thenCompose(upload -> renderReplacingFirst(
                                request,
                                source -> new Opened(
                                        at(source, source.path().isEmpty() ? "." : source.path()),
                                        upload.tree().revision(),
                                        upload.tree(),
                                        unsigned(request, source, "an upload")))
                        .whenComplete((rendered, failure) -> upload.close()));
    }

    private CompletableFuture<Rendered> renderReplacingFirst(RenderRequest request, Function<Source, Opened> standIn) {
        List<Source> sources = request.sources();
        return renderAll(
                request,
                index -> Sources.rendersNothing(sources.get(index))
                                || !sources.subList(0, index).stream().allMatch(Sources::rendersNothing)
                        ? open(request, index)
                        : CompletableFuture.completedFuture(standIn.apply(sources.get(index))));
    }

    private static Source at(Source source, String path) {
        return Binder.edit(source, Source.class, tree -> tree.put("path", path).remove("chart"));
    }

    /** What each source would be rendered from. It runs no tool. */
    public CompletableFuture<List<Inputs>> inputs(RenderRequest request) {
        return attempt(() -> {
            Sources.check(request.sources());
            LostPluginGuard.checkBefore(request, plugins);
            return each(request, index -> open(request, index))
                    .thenCompose(opened -> each(request, index -> inputs(request, opened, index)));
        });
    }

    @Internal
    @Override
    public void forget(ObjectName application) {
        cache.forget(application);
    }

    @Internal
    @Override
    public void expect(Push push) {
        git.expect(push);
    }

    public GitStore git() {
        return git;
    }

    @Override
    public CompletableFuture<RepoFiles> files(RepoQuery query, Predicate<String> wantedPaths) {
        return git.files(query, wantedPaths);
    }

    @Internal
    @Override
    public CompletableFuture<List<String>> changedPaths(RepoQuery query, String sinceCommit) {
        var earlier =
                new RepoQuery(query.repoURL(), sinceCommit, query.project(), query.installation(), query.freshness());
        return git.open(query)
                .thenCompose(now -> now.revision().equals(sinceCommit)
                        ? CompletableFuture.completedFuture(List.of())
                        : git.open(earlier)
                                .thenApplyAsync(before -> TreeChanges.between(before, now), cache.readers()));
    }

    @Override
    public CompletableFuture<CommitInfo> commit(RepoQuery query) {
        return git.commit(query);
    }

    @Override
    public CompletableFuture<RepoRefs> refs(RepoQuery query) {
        return attempt(() -> {
            Repository repository = Repositories.find(query.installation(), query.repoURL(), query.project());
            boolean isGit = repository.type().equals("git") && !repository.url().startsWith("oci://");
            return isGit ? git.refs(query) : artifacts.probe(repository, query);
        });
    }

    @Override
    public void close() {
        plugins.close();
        cache.close();
        artifacts.close();
        git.close();
        scratch.close();
    }

    /** Once the result is done, be it cancelled or refused, the work that remains for it stops. */
    private CompletableFuture<Rendered> renderAll(
            RenderRequest request, IntFunction<CompletableFuture<Opened>> opener) {
        var result = new CompletableFuture<Rendered>();
        var unused = attempt(() -> {
                    Sources.check(request.sources());
                    LostPluginGuard.checkBefore(request, plugins);
                    var total = new ApplicationTotal(RenderSettings.of(request.installation()));
                    return each(request, opener)
                            .thenCompose(opened -> each(request, index -> part(request, opened, index, result::isDone)
                                    .thenApply(part -> {
                                        total.add(part.content()).ifPresent(result::completeExceptionally);
                                        return part;
                                    })));
                })
                .thenApply(parts -> LostPluginGuard.checked(request, plugins, parts))
                .whenComplete((parts, failure) -> {
                    if (failure == null) {
                        result.complete(new Rendered(parts));
                    } else {
                        result.completeExceptionally(failure);
                    }
                });
        return result;
    }

    private CompletableFuture<Opened> open(RenderRequest request, int index) {
        Source source = request.sources().get(index);
        String asked = index < request.revisions().size() ? request.revisions().get(index) : "";
        return open(request, source, source.qualify((asked.isEmpty() ? source.targetRevision() : asked).strip()));
    }

    private CompletableFuture<Opened> open(RenderRequest request, Source source, String revision) {
        RenderSettings settings = RenderSettings.of(request.installation());
        CompletableFuture<Opened> opening =
                source.isGit() ? openGit(request, source, revision) : openArtifact(request, source, revision);
        return settings.allowsStraySymlinks()
                ? opening
                : opening.thenCompose(
                        opened -> cache.checkSymlinks(opened.tree(), settings).thenApply(sound -> opened));
    }

    private CompletableFuture<Opened> openGit(RenderRequest request, Source source, String revision) {
        RepoQuery query = new RepoQuery(
                source.repoURL(), revision, request.project(), request.installation(), request.freshness());
        return git.open(query).thenCompose(tree -> git.verify(tree, query)
                .thenApply(unverified -> new Opened(source, tree.revision(), tree, unverified)));
    }

    private CompletableFuture<Opened> openArtifact(RenderRequest request, Source source, String revision) {
        Repository repository = Repositories.find(request.installation(), source.repoURL(), request.project());
        CompletableFuture<Artifacts.Opened> opening = Sources.isArtifact(source)
                ? artifacts.artifact(repository, revision, request)
                : artifacts.chart(
                        new ChartQuery(repository, source.chart(), ChartQuery.Credentials.of(source.helm()), request),
                        revision);
        String unverified = unsigned(request, source, "a chart or artifact from " + RepoUrls.display(source.repoURL()));
        return opening.thenApply(found -> new Opened(source, found.revision(), found.tree(), unverified));
    }

    // A working tree may hold ignored files, so only the symlinks that a render follows are checked.
    private static Opened local(RenderRequest request, Source source, Path root) {
        SourceTree tree = new FolderTree(root);
        return new Opened(source, tree.revision(), tree, unsigned(request, source, "a local directory"));
    }

    private static String unsigned(RenderRequest request, Source source, String what) {
        boolean needsSignature = Signatures.required(request.installation(), request.project(), source);
        return needsSignature
                ? "project " + request.project() + " requires signed commits, and " + what + " has no signature"
                : "";
    }

    private CompletableFuture<Rendered.Part> part(
            RenderRequest request, List<Opened> all, int index, BooleanSupplier abandoned) {
        Opened own = all.get(index);
        if (Sources.rendersNothing(own.source())) {
            return CompletableFuture.completedFuture(
                    new Rendered.Part(own.revision(), NOTHING, own.unverified(), PathsRead.NONE));
        }
        SourceJob job = job(request, all, index, abandoned);
        return LfsDownloadPending.retrying(() -> cache.result(job).thenCompose(traced -> brokenFiles
                        .check(job, traced.result(), revision -> jobAt(job, revision))
                        .thenApply(result -> new Rendered.Part(
                                own.revision(),
                                result.content(),
                                own.unverified(),
                                traced.trace().pathsRead()))))
                .exceptionallyCompose(
                        failure -> Problem.of(failure).equals(SourceJob.ABANDONED) && !abandoned.getAsBoolean()
                                ? part(request, all, index, abandoned)
                                : CompletableFuture.failedFuture(failure));
    }

    /** The same job with its own source at another revision. The sources that lend it files stay where they are. */
    private CompletableFuture<SourceJob> jobAt(SourceJob job, String revision) {
        RenderRequest request = job.request();
        return attempt(() -> open(request, request.sources().get(job.index()), revision))
                .thenApply(opened -> new SourceJob(
                        request,
                        job.index(),
                        opened.source(),
                        opened.revision(),
                        opened.tree(),
                        job.refs(),
                        job.abandoned()));
    }

    private CompletableFuture<Inputs> inputs(RenderRequest request, List<Opened> all, int index) {
        if (Sources.rendersNothing(all.get(index).source())) {
            return CompletableFuture.completedFuture(Inputs.NONE);
        }
        SourceJob job = job(request, all, index, () -> false);
        return LfsDownloadPending.retrying(() -> cache.trace(job)).thenApply(trace -> Inputs.of(job, trace));
    }

    private static SourceJob job(RenderRequest request, List<Opened> all, int index, BooleanSupplier abandoned) {
        Opened own = all.get(index);
        Map<String, SourceTree> refs = new HashMap<>();
        if (all.size() > 1) {
            Sources.checkRefs(request.sources(), index);
            all.stream()
                    .filter(opened -> !opened.source().ref().isEmpty()
                            && opened.source().chart().isEmpty())
                    .forEach(opened -> refs.put(opened.source().ref(), opened.tree()));
        }
        return new SourceJob(request, index, own.source(), own.revision(), own.tree(), refs, abandoned);
    }

    /** Takes one step for every source. Where there are several, a failure says which one it is about. */
    private static <T> CompletableFuture<List<T>> each(RenderRequest request, IntFunction<CompletableFuture<T>> step) {
        int count = request.sources().size();
        if (count == 1) {
            return step.apply(0).thenApply(List::of);
        }
        List<CompletableFuture<T>> steps = IntStream.range(0, count)
                .mapToObj(index -> attempt(() -> step.apply(index)).exceptionally(failure -> {
                    throw new ProblemException(
                            Problem.of(failure).about("source " + (index + 1) + " of " + count), failure);
                }))
                .toList();
        return CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> steps.stream().map(CompletableFuture::join).toList());
    }

    private static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> start) {
        try {
            return start.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
