package dev.plumb.repo.registry;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.repo.render.RenderSettings;
import dev.plumb.repo.render.Scratch;
import dev.plumb.repo.tree.SourceTree;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** An archive that a caller has sent, unpacked for the length of one render. */
public final class Upload implements AutoCloseable {
    private final PackedTree tree;

    private Upload(PackedTree tree) {
        this.tree = tree;
    }

    public static Upload unpack(byte[] archive, Scratch scratch, RenderSettings settings) {
        var limit = new SizeLimit("the uploaded archive", settings.chartBytes(), RenderSettings.CHART_SIZE);
        try {
            return new Upload(Archives.unpack(
                    new ByteArrayInputStream(archive), Archives.Layout.PLAIN, scratch.newFile(), limit));
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "cannot unpack the uploaded archive: " + e.getMessage(),
                    "Send a tar archive.",
                    e);
        }
    }

    public SourceTree tree() {
        return tree;
    }

    @Override
    public void close() {
        Scratch.delete(tree.file());
    }
}
