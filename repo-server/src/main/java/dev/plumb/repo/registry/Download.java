package dev.plumb.repo.registry;

import dev.plumb.repo.tree.SourceTree;

/** One file from another host, as the only file of a tree. Its id is its SHA-256. */
public record Download(SourceTree tree, SourceTree.Entry file) {}
