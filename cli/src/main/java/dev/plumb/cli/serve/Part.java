package dev.plumb.cli.serve;

/** Something that runs in the server's process. */
interface Part {
    /** Returns once it is at work. Closing the result stops it. */
    AutoCloseable start(Wiring wiring);
}
