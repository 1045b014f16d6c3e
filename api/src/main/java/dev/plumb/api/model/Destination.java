package dev.plumb.api.model;

/** A cluster, by URL or by name, and a namespace in it. In a project, each is a pattern. */
public record Destination(String server, String name, String namespace) {}
