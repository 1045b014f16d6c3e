/**
 * The client for a Kubernetes API server. fabric8 reads the kubeconfig and sets up TLS and proxies; requests then go
 * straight to its HTTP client as JSON trees, because decoding into typed models is most of a controller's CPU time.
 * May use the api module and the queue package.
 */
@NullMarked
package dev.plumb.controller.kube;

import org.jspecify.annotations.NullMarked;
