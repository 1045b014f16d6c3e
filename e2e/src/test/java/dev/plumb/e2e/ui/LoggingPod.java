package dev.plumb.e2e.ui;

import dev.plumb.api.config.Installation;
import dev.plumb.e2e.Doc;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Probe;
import dev.plumb.e2e.Scene;
import dev.plumb.sandbox.process.Ports;
import dev.plumb.server.http.Gateway;
import dev.plumb.server.http.KeyMaterial;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Pod that has a log. The lab runs no containers, so this answers the API server in its node's place. */
final class LoggingPod {
    private LoggingPod() {}

    static Doc create(Scene scene, String name, String... lines) {
        Instant now = Instant.now();
        String log = Stream.of(lines).map(line -> now + " " + line + "\n").collect(Collectors.joining());
        Gateway kubelet = scene.closeLater(new Gateway(
                new Gateway.Endpoint(Ports.LOOPBACK, 0, "", KeyMaterial.selfSigned(List.of("localhost"), now)),
                () -> Installation.of(scene.name(), List.of()),
                request -> exchange -> exchange.sendText(200, log)));
        // The taint keeps other tests' DaemonSets off it.
        Probe node = scene.apply(Docs.resource("v1", "Node", scene.name())
                .with("spec: {taints: [{key: logs-only, effect: NoSchedule}]}"));
        scene.closeLater(node::delete);
        node.editStatus(
                "{status: {addresses: [{type: InternalIP, address: %s}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}"
                        .formatted(Ports.LOOPBACK, kubelet.port()));
        return Docs.resource("v1", "Pod", name)
                .with("spec: {containers: [{name: main, image: 'web:1'}]}")
                .set("spec.nodeName", scene.name());
    }
}
