package dev.plumb.api.cluster;

/** Preconditions of a deletion ("" for none), and what becomes of the object's dependants. */
public record DeleteOptions(String uid, String resourceVersion, Propagation propagation) {
    public enum Propagation {
        FOREGROUND,
        BACKGROUND,
        ORPHAN
    }

    /** Deletes this very object, and not a later one of the same name. */
    public static DeleteOptions ofUid(String uid) {
        return new DeleteOptions(uid, "", Propagation.BACKGROUND);
    }
}
