/** Lists, fetches and reads Git repositories with JGit. May use the api module, the network and its own work folder. */
@NullMarked
package dev.plumb.repo.git;

import org.jspecify.annotations.NullMarked;
