package dev.plumb.sandbox.program;

import java.util.Locale;

/** An operating system and processor, named as Go names them, since the makers' file names do. */
record Platform(String os, String arch) {
    static Platform current() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String arch = System.getProperty("os.arch");
        return new Platform(
                os.startsWith("mac") ? "darwin" : os,
                switch (arch) {
                    case "x86_64" -> "amd64";
                    case "aarch64" -> "arm64";
                    default -> arch;
                });
    }
}
