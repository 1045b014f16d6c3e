/** Who may do what. Reads the installation, and touches no network, disk or clock. */
@NullMarked
package dev.plumb.server.rbac;

import org.jspecify.annotations.NullMarked;
