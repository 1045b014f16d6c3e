package dev.plumb.controller.notify;

/** Where a trigger or template comes from. */
enum Origin {
    CONFIGURED,
    STOCK
}
