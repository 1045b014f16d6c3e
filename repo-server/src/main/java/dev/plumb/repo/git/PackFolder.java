package dev.plumb.repo.git;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.eclipse.jgit.internal.storage.dfs.DfsBlockCache;
import org.eclipse.jgit.internal.storage.dfs.DfsObjDatabase;
import org.eclipse.jgit.internal.storage.dfs.DfsOutputStream;
import org.eclipse.jgit.internal.storage.dfs.DfsPackCompactor;
import org.eclipse.jgit.internal.storage.dfs.DfsPackDescription;
import org.eclipse.jgit.internal.storage.dfs.DfsPackFile;
import org.eclipse.jgit.internal.storage.dfs.DfsReader;
import org.eclipse.jgit.internal.storage.dfs.DfsReaderOptions;
import org.eclipse.jgit.internal.storage.dfs.DfsRepository;
import org.eclipse.jgit.internal.storage.dfs.ReadableChannel;
import org.eclipse.jgit.internal.storage.file.BasePackIndexWriter;
import org.eclipse.jgit.internal.storage.pack.PackExt;
import org.eclipse.jgit.lib.AnyObjectId;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.jspecify.annotations.Nullable;

/**
 * A clone's objects: ordinary pack and index files in one folder, listed once and then known in memory.
 *
 * <p>JGit's own file storage syncs every pack to disk and rescans its folder on every miss. A clone is only a cache, so
 * this does neither: what a crash damages is noticed when it is read, and fetched again. A pack counts from the moment
 * its index gets its final name.
 */
final class PackFolder extends DfsObjDatabase {
    private static final String INDEX = ".idx";
    private static final String LARGE_DELTAS = ".large";
    private static final String UNFINISHED = ".tmp";
    private static final int MOST_SMALL_PACKS = 40;
    private static final long SMALL_PACK = 4 << 20;

    private final Path folder;
    private final List<DfsPackDescription> packs = new CopyOnWriteArrayList<>();
    private final List<DfsPackDescription> replaced = new CopyOnWriteArrayList<>();
    private final Map<ObjectId, ObjectLoader> largeDeltas = new ConcurrentHashMap<>();
    private final AtomicBoolean merging = new AtomicBoolean();
    private volatile LongConsumer checkSize = size -> {};

    PackFolder(DfsRepository repository, Path folder) throws IOException {
        super(
                repository,
                new DfsReaderOptions()
                        .setDeltaBaseCacheLimit(2 << 20)
                        .setStreamFileThreshold(GitObjects.LARGEST_DIRECTORY + 1));
        this.folder = Files.createDirectories(folder);
        for (Path file : WorkFiles.list(folder)) {
            String name = file.getFileName().toString();
            if (name.endsWith(INDEX)) {
                DfsPackDescription pack = stored(name.substring(0, name.length() - INDEX.length()));
                packs.add(pack);
                readLargeDeltas(pack);
            } else if (isAbandoned(file, name)) {
                WorkFiles.delete(file);
            }
        }
    }

    long size() {
        return packs.stream().mapToLong(pack -> pack.getFileSize(PackExt.PACK)).sum();
    }

    /** Whether every pack is still there, as long as it was. */
    boolean isIntact() {
        return Files.isDirectory(folder)
                && packs.stream()
                        .allMatch(pack -> file(pack, PackExt.PACK).toFile().length() == pack.getFileSize(PackExt.PACK));
    }

    /** @param check told the size that the clone is about to reach, so that it can refuse */
    void limitGrowth(LongConsumer check) {
        long before = size();
        checkSize = written -> check.accept(before + written);
    }

    /** Merges the small packs that pushes leave, once there are many. Safe beside readers and a fetch. */
    void mergeSmallPacks() throws IOException {
        if (packs.size() <= MOST_SMALL_PACKS || !merging.compareAndSet(false, true)) {
            return;
        }
        try {
            List<DfsPackFile> small = Arrays.stream(getPacks())
                    .filter(pack -> !Files.exists(largeDeltasFile(pack.getPackDescription())))
                    .filter(pack -> pack.getPackDescription().getFileSize(PackExt.PACK) < SMALL_PACK)
                    .toList();
            if (small.size() > MOST_SMALL_PACKS) {
                // A reader may still hold a pack that has just been replaced, so its files go one merge later.
                deleteReplaced();
                DfsPackCompactor merge = new DfsPackCompactor(getRepository());
                small.forEach(merge::add);
                merge.compact(NullProgressMonitor.INSTANCE);
            }
        } finally {
            merging.set(false);
        }
    }

    /** Stores a pack that JGit did not index. */
    void add(SpilledBytes content, PackIndexer.Index index) throws IOException {
        DfsPackDescription pack = newPack(PackSource.RECEIVE);
        try {
            try (OutputStream out = writeFile(pack, PackExt.PACK)) {
                content.from(0).transferTo(out);
            }
            try (OutputStream out = Files.newOutputStream(unfinishedIndex(pack))) {
                BasePackIndexWriter.createVersion(out, 2).write(index.objects(), index.checksum());
            }
            Files.write(
                    largeDeltasFile(pack),
                    index.largeDeltas().stream().map(LargeDelta::line).toList());
            Files.move(unfinishedIndex(pack), file(pack, PackExt.INDEX));
            readLargeDeltas(pack);
            packs.add(stored(pack.getPackName()));
            clearCache();
        } catch (IOException | RuntimeException e) {
            rollbackPack(List.of(pack));
            throw e;
        }
    }

    @Override
    public ObjectInserter newInserter() {
        return new PackReceiver(this, folder, checkSize);
    }

    @Override
    public DfsReader newReader() {
        return new DfsReader(this) {
            @Override
            public ObjectLoader open(AnyObjectId id, int type) throws IOException {
                ObjectLoader large =
                        type == OBJ_ANY || type == Constants.OBJ_BLOB ? largeDeltas.get(id.toObjectId()) : null;
                return large != null ? large : super.open(id, type);
            }
        };
    }

    @Override
    public DfsPackFile createDfsPackFile(DfsBlockCache cache, DfsPackDescription pack) {
        var indexes = new PackIndexFile(file(pack, PackExt.INDEX));
        return new DfsPackFile(cache, pack, DfsPackFile.DEFAULT_BITMAP_LOADER, () -> indexes);
    }

    void deleteReplaced() {
        List<DfsPackDescription> unused = List.copyOf(replaced);
        replaced.removeAll(unused);
        rollbackPack(unused);
    }

    /** Unknown, which makes JGit assume the smallest. */
    @Override
    public long getApproximateObjectCount() {
        return -1;
    }

    @Override
    protected DfsPackDescription newPack(PackSource source) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return describe("pack-" + Long.toHexString(random.nextLong()) + Long.toHexString(random.nextLong()))
                .setLastModified(System.currentTimeMillis());
    }

    @Override
    protected void commitPackImpl(
            Collection<DfsPackDescription> added, @Nullable Collection<DfsPackDescription> removed) throws IOException {
        for (DfsPackDescription pack : added) {
            Files.move(unfinishedIndex(pack), file(pack, PackExt.INDEX));
        }
        packs.addAll(added);
        if (removed != null) {
            packs.removeAll(removed);
            replaced.addAll(removed);
            clearCache();
        }
    }

    @Override
    protected void rollbackPack(Collection<DfsPackDescription> unwanted) {
        for (DfsPackDescription pack : unwanted) {
            List.of(unfinishedIndex(pack), file(pack, PackExt.INDEX), file(pack, PackExt.PACK), largeDeltasFile(pack))
                    .forEach(WorkFiles::delete);
        }
    }

    @Override
    protected List<DfsPackDescription> listPacks() {
        return new ArrayList<>(packs);
    }

    @Override
    protected ReadableChannel openFile(DfsPackDescription pack, PackExt kind) throws IOException {
        return new PackFiles.Input(file(pack, kind));
    }

    @Override
    protected DfsOutputStream writeFile(DfsPackDescription pack, PackExt kind) throws IOException {
        return new PackFiles.Output(kind == PackExt.INDEX ? unfinishedIndex(pack) : file(pack, kind), checkSize);
    }

    /** Whether an interrupted fetch left it. A recent one may be another process's fetch, still under way. */
    private boolean isAbandoned(Path file, String name) {
        return name.startsWith("pack-")
                && !Files.exists(folder.resolve(name.replaceFirst("\\..*", INDEX)))
                && System.currentTimeMillis() - file.toFile().lastModified()
                        > Duration.ofHours(1).toMillis();
    }

    private DfsPackDescription describe(String name) {
        return new DfsPackDescription(getRepository().getDescription(), name, PackSource.RECEIVE);
    }

    private DfsPackDescription stored(String name) throws IOException {
        DfsPackDescription pack = describe(name);
        for (PackExt kind : List.of(PackExt.PACK, PackExt.INDEX)) {
            pack.addFileExt(kind);
            pack.setFileSize(kind, Files.size(file(pack, kind)));
        }
        return pack.setLastModified(
                Files.getLastModifiedTime(file(pack, PackExt.PACK)).toMillis());
    }

    private void readLargeDeltas(DfsPackDescription pack) throws IOException {
        if (Files.exists(largeDeltasFile(pack))) {
            for (String line : Files.readAllLines(largeDeltasFile(pack))) {
                LargeDelta delta = LargeDelta.parse(line);
                largeDeltas.put(delta.id(), delta.loader(file(pack, PackExt.PACK)));
            }
        }
    }

    /** Lists a pack's {@link LargeDelta}s by their offsets, so a pack that has this file is never merged. */
    private Path largeDeltasFile(DfsPackDescription pack) {
        return folder.resolve(pack.getPackName() + LARGE_DELTAS);
    }

    private Path file(DfsPackDescription pack, PackExt kind) {
        return folder.resolve(pack.getFileName(kind));
    }

    private Path unfinishedIndex(DfsPackDescription pack) {
        return folder.resolve(pack.getFileName(PackExt.INDEX) + UNFINISHED);
    }
}
