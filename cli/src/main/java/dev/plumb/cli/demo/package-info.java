/** The demo. It is the only part of the command that uses the sandbox, and it never reads the user's kubeconfig. */
@NullMarked
package dev.plumb.cli.demo;

import org.jspecify.annotations.NullMarked;
