package dev.plumb.repo.git;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** A commit or tag, parted into its armoured signature and the bytes that were signed. */
record SignedObject(String signature, String content) {
    /** Holds one byte in each character, so that nothing is lost in any encoding. */
    static final Charset BYTES = StandardCharsets.ISO_8859_1;

    private static final String HEADER = "\ngpgsig ";

    static Optional<SignedObject> ofCommit(byte[] raw) {
        String text = new String(raw, BYTES);
        int start = text.indexOf(HEADER);
        if (start < 0 || start > text.indexOf("\n\n")) {
            return Optional.empty();
        }
        int end = text.indexOf('\n', start + 1);
        while (text.startsWith("\n ", end)) {
            end = text.indexOf('\n', end + 1);
        }
        String signature = text.substring(start + HEADER.length(), end).replace("\n ", "\n");
        return Optional.of(new SignedObject(signature, text.substring(0, start) + text.substring(end)));
    }

    static Optional<SignedObject> ofTag(byte[] raw) {
        String text = new String(raw, BYTES);
        int start = text.lastIndexOf("\n-----BEGIN ") + 1;
        return start == 0
                ? Optional.empty()
                : Optional.of(new SignedObject(text.substring(start), text.substring(0, start)));
    }
}
