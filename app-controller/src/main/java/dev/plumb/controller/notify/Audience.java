package dev.plumb.controller.notify;

/** One recipient of one service, who has subscribed to one trigger. */
public record Audience(String trigger, String service, String recipient) {
    @Override
    public String toString() {
        return trigger + " to " + service + (recipient.isEmpty() ? "" : ":" + recipient);
    }
}
