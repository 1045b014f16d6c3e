package dev.plumb.repo.registry;

import dev.plumb.repo.render.RenderSettings;

/** How large a download or its content may be, and the setting that says so. */
record SizeLimit(String subject, long bytes, String setting) {
    void check(long size) {
        if (size > bytes) {
            throw RenderSettings.exceeded(subject + " is larger than " + bytes + " bytes", setting);
        }
    }
}
