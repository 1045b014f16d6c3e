package dev.plumb.api.source;

import java.time.Instant;
import java.util.List;

/** Who made a commit, when and why. */
public record CommitInfo(String id, String author, Instant date, String message, List<String> tags) {}
