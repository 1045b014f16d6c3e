/** Single sign-on through OpenID Connect, directly or by way of Dex. Talks only to the configured identity provider. */
@NullMarked
package dev.plumb.server.sso;

import org.jspecify.annotations.NullMarked;
