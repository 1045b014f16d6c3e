package dev.plumb.repo.git;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.eclipse.jgit.internal.storage.dfs.DfsBlockCache;
import org.eclipse.jgit.internal.storage.dfs.DfsBlockCacheConfig;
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
        DfsBlockCache.reconfigure(
                new DfsBlockCacheConfig().setBlockSize(16 << 10).setBlockLimit(8 << 20));
    }

    private JGitSetup() {}

    /** Loading the class does the work, once. */
    static void ensure() {}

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
