/** Asks GitHub, GitLab, Gitea and generator plugins over HTTP. Calls block. Credentials go only to their own host. */
@NullMarked
package dev.plumb.controller.appset.provider;

import org.jspecify.annotations.NullMarked;
