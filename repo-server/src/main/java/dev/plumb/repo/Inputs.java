package dev.plumb.repo;

import dev.plumb.repo.render.SourceJob;
import dev.plumb.repo.render.Trace;
import dev.plumb.repo.tree.SourceTree;
import java.util.ArrayList;
import java.util.List;

/**
 * What a source would be rendered from, found without rendering it.
 *
 * @param key equal for two sources that render alike
 * @param local false where it also draws on another host
 * @param reads the files and whole directories that it reads
 */
public record Inputs(String key, boolean local, List<Read> reads) {
    public record Read(SourceTree tree, SourceTree.Entry entry) {}

    /** Of a source that only lends its files. */
    static final Inputs NONE = new Inputs("", true, List.of());

    static Inputs of(SourceJob job, Trace trace) {
        List<Read> reads = new ArrayList<>();
        trace.sightings().forEach((ref, sightings) -> {
            SourceTree tree = job.refs().getOrDefault(ref, job.tree());
            sightings.stream().filter(sighting -> !sighting.id().isEmpty()).forEach(sighting -> tree.entry(
                            sighting.path())
                    .ifPresent(entry -> reads.add(new Read(tree, entry))));
        });
        return new Inputs(trace.key(), trace.local() && job.source().chart().isEmpty(), reads);
    }
}
