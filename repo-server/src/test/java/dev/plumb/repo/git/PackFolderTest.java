package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jgit.internal.storage.dfs.DfsPackFile;
import org.eclipse.jgit.internal.storage.dfs.DfsReader;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackFolderTest {
    @Test
    void theIndexesOfAMergedPackLeaveTheHeap(@TempDir Path folder) throws IOException {
        JGitSetup.ensure();
        try (var clone = new BareClone(folder)) {
            PackFolder packs = clone.getObjectDatabase();
            ObjectId first = addPack(packs, "first");
            List<WeakReference<Object>> indexes = indexesOfOnlyPack(packs);
            for (int i = 0; i < 60; i++) {
                addPack(packs, "push " + i);
            }

            packs.mergeSmallPacks();

            await().untilAsserted(() -> {
                System.gc();
                assertThat(indexes).allMatch(index -> index.refersTo(null));
            });
            assertThat(packs.open(first).getBytes()).asString(UTF_8).isEqualTo("first");
        }
    }

    private static ObjectId addPack(PackFolder packs, String content) throws IOException {
        try (ObjectInserter pack = packs.newInserter()) {
            ObjectId blob = pack.insert(Constants.OBJ_BLOB, content.getBytes(UTF_8));
            pack.flush();
            return blob;
        }
    }

    private static List<WeakReference<Object>> indexesOfOnlyPack(PackFolder packs) throws IOException {
        DfsPackFile pack = packs.getPacks()[0];
        try (DfsReader reader = packs.newReader()) {
            return List.of(
                    new WeakReference<>(pack.getPackIndex(reader)), new WeakReference<>(pack.getReverseIdx(reader)));
        }
    }
}
