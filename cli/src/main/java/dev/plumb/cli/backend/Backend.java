package dev.plumb.cli.backend;

/** One installation of Plumb. Objects pass as their Kubernetes JSON, so that fields which Plumb does not model survive. */
public interface Backend extends AutoCloseable {
    Applications applications();

    Registry registry();

    @Override
    void close();
}
