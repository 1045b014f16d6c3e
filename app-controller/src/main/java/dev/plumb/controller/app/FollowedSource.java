package dev.plumb.controller.app;

import dev.plumb.api.model.HelmOptions;
import dev.plumb.api.model.Source;
import dev.plumb.api.repository.RepoUrls;
import dev.plumb.api.source.PathsRead;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an Application's spec names on one branch of one repository. It only decides who goes first after a push, so it
 * may overlook what a render goes on to read, such as a Kustomize base.
 *
 * @param folders the source's own, and those in which a value file has a wildcard or a variable; "" for the root
 * @param files the value files, also those that other sources take from this one
 */
record FollowedSource(String repository, String revision, List<String> folders, List<String> files) {
    /** From first served to last. A value file is often one Application's own, where a chart's folder is shared. */
    enum Touch {
        FILE,
        FOLDER,
        NONE
    }

    /** One for each source, in order. */
    static List<FollowedSource> allOf(List<Source> sources) {
        return sources.stream().map(source -> of(source, sources)).toList();
    }

    // This runs for every Application before a push's fetch can start, and too seldom for streams to get fast.
    Touch touchBy(List<String> changedPaths) {
        Touch touch = Touch.NONE;
        for (String path : changedPaths) {
            if (files.contains(path)) {
                return Touch.FILE;
            }
            for (String folder : folders) {
                touch = PathsRead.holds(folder, path) ? Touch.FOLDER : touch;
            }
        }
        return touch;
    }

    private static FollowedSource of(Source source, List<Source> all) {
        String ref = "$" + source.ref() + "/";
        Stream<String> own = valueFiles(source)
                .filter(file -> !file.startsWith("$") && !file.contains("://"))
                .map(file -> file.startsWith("/") ? file : source.path() + "/" + file);
        Stream<String> lent = all.stream()
                .flatMap(FollowedSource::valueFiles)
                .filter(file -> file.startsWith(ref))
                .map(file -> file.substring(ref.length()));
        List<String> files =
                Stream.concat(own, lent).map(FollowedSource::normal).toList();
        Stream<String> searched = files.stream()
                .filter(file -> file.matches("(?s).*[*?\\[$].*"))
                .map(file -> file.replaceFirst("(?s)(^|/)[^/*?\\[$]*[*?\\[$].*", ""));
        return new FollowedSource(
                RepoUrls.identity(source.repoURL()).intern(),
                source.trackedRevision().intern(),
                Stream.concat(source.path().isEmpty() ? Stream.empty() : Stream.of(normal(source.path())), searched)
                        .toList(),
                files);
    }

    private static Stream<String> valueFiles(Source source) {
        HelmOptions helm = source.helm();
        return helm == null
                ? Stream.empty()
                : Stream.concat(
                        helm.valueFiles().stream(),
                        helm.fileParameters().stream().map(HelmOptions.FileParameter::path));
    }

    private static String normal(String path) {
        Deque<String> steps = new ArrayDeque<>();
        for (String step : path.split("/")) {
            if (step.equals("..")) {
                steps.pollLast();
            } else if (!step.isEmpty() && !step.equals(".")) {
                steps.add(step);
            }
        }
        return String.join("/", steps);
    }
}
