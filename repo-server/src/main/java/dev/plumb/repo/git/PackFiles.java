package dev.plumb.repo.git;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.eclipse.jgit.internal.storage.dfs.DfsOutputStream;
import org.eclipse.jgit.internal.storage.dfs.ReadableChannel;

/** Plain files, in the shapes that JGit's pluggable storage reads and writes. */
final class PackFiles {
    private PackFiles() {}

    static final class Input implements ReadableChannel {
        private final FileChannel file;

        Input(Path path) throws IOException {
            file = FileChannel.open(path);
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            return file.read(into);
        }

        @Override
        public long position() throws IOException {
            return file.position();
        }

        @Override
        public void position(long position) throws IOException {
            file.position(position);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public int blockSize() {
            return 0;
        }

        @Override
        public void setReadAheadBytes(int bytes) {}

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    static final class Output extends DfsOutputStream {
        private final FileChannel file;
        private final LongConsumer checkSize;
        private long size;

        /** @param checkSize told how long the file is about to be, so that it can refuse */
        Output(Path path, LongConsumer checkSize) throws IOException {
            this.file = FileChannel.open(path, CREATE_NEW, READ, WRITE);
            this.checkSize = checkSize;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            size += length;
            checkSize.accept(size);
            for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
                file.write(rest);
            }
        }

        @Override
        public int read(long position, ByteBuffer into) throws IOException {
            return file.read(into, position);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
