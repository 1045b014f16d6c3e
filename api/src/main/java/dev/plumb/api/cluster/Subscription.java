package dev.plumb.api.cluster;

/** A watch or listener that runs until it is closed. */
public interface Subscription extends AutoCloseable {
    @Override
    void close();
}
