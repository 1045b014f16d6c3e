package dev.plumb.controller.delivery;

import java.time.Duration;
import java.util.List;

/** What differs between the group robots of DingTalk and WeCom. Sizes are UTF-8 bytes. */
enum Robot {
    // DingTalk's limit of 20,000 bytes may cover the whole request, so room is left for the rest of it.
    DINGTALK("DingTalk", "text", 16_000, 16_000, Duration.ofMinutes(10), "410100 130101"),
    WECOM("WeCom", "content", 2048, 4096, Duration.ofMinutes(1), "45009");

    final String title;
    final Duration penalty;
    private final String markdownField;
    private final int longestText;
    private final int longestMarkdown;
    private final String tooFastCodes;

    Robot(
            String title,
            String markdownField,
            int longestText,
            int longestMarkdown,
            Duration penalty,
            String tooFastCodes) {
        this.title = title;
        this.markdownField = markdownField;
        this.longestText = longestText;
        this.longestMarkdown = longestMarkdown;
        this.penalty = penalty;
        this.tooFastCodes = tooFastCodes;
    }

    /** The field that holds the words of a text or markdown message. */
    String field(String type) {
        return type.equals("markdown") ? markdownField : "content";
    }

    int longest(String type) {
        return type.equals("markdown") ? longestMarkdown : longestText;
    }

    boolean meansTooFast(String code) {
        return List.of(tooFastCodes.split(" ")).contains(code);
    }
}
