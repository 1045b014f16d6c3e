package dev.plumb.api.source;

import java.util.List;
import java.util.Map;

/**
 * The files of one commit.
 *
 * @param paths every file's path from the root, sorted
 * @param contents the bytes of the files that were asked for, by path
 * @param unverified why the commit fails the project's signature keys, or ""
 */
public record RepoFiles(String commit, List<String> paths, Map<String, byte[]> contents, String unverified) {}
