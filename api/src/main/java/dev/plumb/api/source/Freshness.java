package dev.plumb.api.source;

import java.time.Instant;

/**
 * How current an answer must be. Whoever hears of a push asks for a listing begun since then, and all who ask share it.
 *
 * @param listedSince branches, tags and version ranges must come from a listing that began at this time or later
 * @param renderedSince a render that began before this time is not reused, which is what a hard refresh asks for
 */
public record Freshness(Instant listedSince, Instant renderedSince) {
    /** Whatever was listed last will do. */
    public static final Freshness ANY = since(Instant.EPOCH);

    public static Freshness since(Instant time) {
        return new Freshness(time, Instant.EPOCH);
    }

    public static Freshness hard(Instant time) {
        return new Freshness(time, time);
    }
}
