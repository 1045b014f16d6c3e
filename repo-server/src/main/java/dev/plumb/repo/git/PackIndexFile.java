package dev.plumb.repo.git;

import java.io.IOException;
import java.nio.file.Path;
import org.eclipse.jgit.internal.storage.dfs.DfsPackFile;
import org.eclipse.jgit.internal.storage.dfs.DfsReader;
import org.eclipse.jgit.internal.storage.file.PackIndex;
import org.eclipse.jgit.internal.storage.file.PackReverseIndex;
import org.eclipse.jgit.internal.storage.file.PackReverseIndexFactory;
import org.jspecify.annotations.Nullable;

/**
 * One pack's index, read once however many readers ask, and freed with the pack. JGit's shared cache would keep it after
 * the pack is merged away, and counts the index of a small push at a sixtieth of the heap that it takes.
 */
final class PackIndexFile implements DfsPackFile.IndexFactory.PackIndexes {
    private final Path file;
    private @Nullable PackIndex index;
    private @Nullable PackReverseIndex byOffset;

    PackIndexFile(Path file) {
        this.file = file;
    }

    @Override
    public synchronized PackIndex index(DfsReader reader) throws IOException {
        if (index == null) {
            index = PackIndex.open(file.toFile());
        }
        return index;
    }

    @Override
    public synchronized PackReverseIndex reverseIndex(DfsReader reader, PackIndex byName) {
        if (byOffset == null) {
            byOffset = PackReverseIndexFactory.computeFromIndex(byName);
        }
        return byOffset;
    }
}
