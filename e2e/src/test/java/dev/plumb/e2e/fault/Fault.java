package dev.plumb.e2e.fault;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What can go wrong, and how often in a hundred. */
enum Fault {
    KILL(7),
    API_SERVER_RESTART(1),
    EXPIRED_WATCHES(10),
    LAGGING_WATCHES(8),
    CONFLICT(10),
    THROTTLING(8),
    SERVER_ERROR(10),
    MISROUTED(6),
    LOST_REPLY(12),
    STALL(10),
    GIT_OUTAGE(8),
    DAMAGED_WORK_FOLDER(6),
    FULL_WORK_FOLDER(4);

    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    /** So many faults in a random order: each kind once, and the rest by weight. */
    static List<Fault> schedule(int count, Random random) {
        List<Fault> urn = Stream.of(values())
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        var faults = new ArrayList<>(List.of(values()));
        while (faults.size() < count) {
            faults.add(urn.get(random.nextInt(urn.size())));
        }
        Collections.shuffle(faults, random);
        return faults;
    }
}
