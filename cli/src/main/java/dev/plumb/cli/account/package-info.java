/** The login, logout and account commands, which speak to a server and never to a cluster. */
@NullMarked
package dev.plumb.cli.account;

import org.jspecify.annotations.NullMarked;
