/** A real Gitea on loopback, for tests of SSH, webhooks, pull requests and registries. */
@NullMarked
package dev.plumb.sandbox.gitea;

import org.jspecify.annotations.NullMarked;
