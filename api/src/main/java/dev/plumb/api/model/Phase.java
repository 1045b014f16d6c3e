package dev.plumb.api.model;

/** How far an operation, or one of its objects, has come. */
public enum Phase {
    RUNNING("Running"),
    TERMINATING("Terminating"),
    SUCCEEDED("Succeeded"),
    FAILED("Failed"),
    ERROR("Error");

    private final String text;

    Phase(String text) {
        this.text = text;
    }

    public boolean isFinished() {
        return this != RUNNING && this != TERMINATING;
    }

    @Override
    public String toString() {
        return text;
    }
}
