package dev.plumb.repo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Builds gzipped tar files. A text that starts with "-> " makes a symlink. */
public final class Tarball {
    private Tarball() {}

    public static byte[] of(Map<String, String> files) {
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            for (var file : new TreeMap<>(files).entrySet()) {
                boolean isLink = file.getValue().startsWith("-> ");
                byte[] content = isLink ? new byte[0] : file.getValue().getBytes(UTF_8);
                var entry = new TarArchiveEntry(
                        file.getKey(), isLink ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
                entry.setLinkName(isLink ? file.getValue().substring(3) : "");
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** A chart whose one ConfigMap is named after it, and holds its version and the value {@code a}. */
    static byte[] chart(String name, String version) {
        return of(Map.of(
                name + "/Chart.yaml",
                Rig.chartFile(name, version),
                name + "/values.yaml",
                "a: default",
                name + "/other.yaml",
                "a: other",
                name + "/templates/a.yaml",
                Rig.configMap("{{ .Chart.Name }}", "{version: '{{ .Chart.Version }}', a: {{ .Values.a }} }")));
    }

    /** A small archive whose one file unpacks to this many megabytes. */
    static byte[] bomb(String name, int megabytes) throws IOException {
        var entry = new TarArchiveEntry(name);
        entry.setSize(megabytes * 1_000_000L);
        byte[] header = new byte[TarConstants.DEFAULT_RCDSIZE];
        entry.writeEntryHeader(header);
        var archive = new ByteArrayOutputStream();
        archive.write(gzipped(header));
        byte[] megabyte = gzipped(new byte[1_000_000]);
        IntStream.rangeClosed(0, megabytes).forEach(i -> archive.writeBytes(megabyte));
        return archive.toByteArray();
    }

    private static byte[] gzipped(byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(content);
        }
        return bytes.toByteArray();
    }
}
