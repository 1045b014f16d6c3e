package dev.plumb.server.application;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.plumb.api.cluster.ObjectStore;
import dev.plumb.api.cluster.StoredObject;
import dev.plumb.api.model.ObjectName;
import dev.plumb.server.store.HomeWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What changed lately, so that a stream that follows a list or a deletion misses nothing in between. It listens only
 * once somebody has listed or deleted, and holds no object but those that are gone.
 */
final class Journal {
    private static final Duration KEPT = Duration.ofMinutes(2);
    private static final int MOST_LISTS = 1000;

    /** The object is kept only for a deletion. */
    private record Entry(
            long sequence, Instant time, @Nullable StoredObject deleted) {}

    private final ObjectStore store;
    private final Object starting = new Object();
    private volatile boolean listening;

    // Oldest first.
    @GuardedBy("this")
    private final Map<ObjectName, Entry> entries = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Map<String, Long> sequenceByList = new LinkedHashMap<>();

    @GuardedBy("this")
    private long sequence;

    Journal(ObjectStore store) {
        this.store = store;
    }

    /** Starts listening if need be, for as long as the store lives. Call it before reading what a stream may follow. */
    long position() {
        synchronized (starting) {
            if (!listening) {
                var unused = store.subscribe(
                        (before, after) -> record(requireNonNull(after == null ? before : after), after));
                listening = true;
            }
        }
        synchronized (this) {
            return sequence;
        }
    }

    /** Notes that a list of this version was read at a position. */
    synchronized void listed(String version, long position) {
        sequenceByList.merge(version, position, Math::min);
        if (sequenceByList.size() > MOST_LISTS) {
            sequenceByList.remove(sequenceByList.keySet().iterator().next());
        }
    }

    /** Whether a list of this version may lack the object as it is now. Versions alone do not tell: writes overtake the watch. */
    synchronized boolean isNewerThan(String version, StoredObject object) {
        Entry entry = entries.get(object.name());
        return !HomeWriter.isAtLeast(version, object.metadata().resourceVersion())
                || (entry != null && entry.sequence() > sequenceByList.getOrDefault(version, Long.MAX_VALUE));
    }

    /** What went after a list of this version. For one that another replica made, all that went lately. */
    synchronized List<StoredObject> deletedAfter(String version) {
        long position = sequenceByList.getOrDefault(version, 0L);
        return entries.values().stream()
                .filter(entry -> entry.sequence() > position)
                .flatMap(entry -> Stream.ofNullable(entry.deleted()))
                .toList();
    }

    synchronized Optional<StoredObject> deletedWithin(Duration age, ObjectName name) {
        return Optional.ofNullable(entries.get(name))
                .filter(entry -> entry.time().plus(age).isAfter(Instant.now()))
                .map(Entry::deleted);
    }

    private synchronized void record(StoredObject object, @Nullable StoredObject after) {
        Instant now = Instant.now();
        entries.remove(object.name());
        entries.put(object.name(), new Entry(++sequence, now, after == null ? object : null));
        Iterator<Entry> oldest = entries.values().iterator();
        while (oldest.next().time().plus(KEPT).isBefore(now)) {
            oldest.remove();
        }
    }
}
