package dev.plumb.repo.git;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.eclipse.jgit.internal.storage.dfs.DfsBlockCache;
import org.eclipse.jgit.internal.storage.dfs.DfsBlockCacheConfig;
import org.eclipse.jgit.internal.storage.pack.PackExt;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;

/** JGit's process-wide settings: a small cache, and nothing read from or written to the machine's Git configuration. */
final class JGitSetup {
    static {
        SystemReader.setInstance(new SystemReader.Delegate(SystemReader.getInstance()) {
            @Override
            public FileBasedConfig openUserConfig(Config parent, FS fs) {
                return new NoConfig(fs);
            }

            @Override
            public FileBasedConfig openSystemConfig(Config parent, FS fs) {
                return new NoConfig(fs);
            }

            @Override
            public FileBasedConfig openJGitConfig(Config parent, FS fs) {
                return new NoConfig(fs);
            }
        });
        DfsBlockCache.reconfigure(cacheSettings());
    }

    private JGitSetup() {}

    /** Loading the class does the work, once. */
    static void ensure() {}

    /**
     * JGit puts the index of each fetched pack in its cache, where nothing looks for it, since a pack has its own
     * {@link PackIndexFile}. So indexes get a table of their own, the smallest that JGit allows.
     */
    private static DfsBlockCacheConfig cacheSettings() {
        var settings = new Config();
        settings.setInt("core", "dfs", "blockSize", 16 << 10);
        settings.setInt("core", "dfs", "blockLimit", 8 << 20);
        settings.setString("core", "dfs.indexes", "packExtensions", PackExt.INDEX.name());
        settings.setInt("core", "dfs.indexes", "blockSize", 512);
        settings.setInt("core", "dfs.indexes", "blockLimit", 512);
        return new DfsBlockCacheConfig().fromConfig(settings);
    }

    private static final class NoConfig extends FileBasedConfig {
        NoConfig(FS fs) {
            super(null, null, fs);
        }

        @Override
        public void load() {}

        @Override
        public void save() {}

        @Override
        public boolean isOutdated() {
            return false;
        }

        // Told nothing, JGit spends seconds measuring how coarse file times are. No file system is coarser than this.
        @Override
        public long getTimeUnit(String section, String subsection, String name, long fallback, TimeUnit unit) {
            return section.equals("filesystem") ? unit.convert(Duration.ofSeconds(2)) : fallback;
        }
    }
}
