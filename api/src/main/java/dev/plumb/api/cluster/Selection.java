package dev.plumb.api.cluster;

/** Which objects of a type to list or watch. An empty part selects all. */
public record Selection(String namespace, String labelSelector, String fieldSelector) {
    public static final Selection ALL = in("");

    public static Selection in(String namespace) {
        return new Selection(namespace, "", "");
    }

    public Selection labelled(String selector) {
        return new Selection(namespace, selector, fieldSelector);
    }

    public Selection withFields(String selector) {
        return new Selection(namespace, labelSelector, selector);
    }
}
