/** Reaches repository hosts: TLS, proxies, time limits, and credentials that go only to their own host. */
@NullMarked
package dev.plumb.repo.net;

import org.jspecify.annotations.NullMarked;
