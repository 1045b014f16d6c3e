package dev.plumb.controller.delivery;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Follows HTTP_PROXY, HTTPS_PROXY and the host names in NO_PROXY. Loopback is never proxied. */
final class EnvironmentProxy extends ProxySelector {
    private final Map<String, String> environment;

    EnvironmentProxy(Map<String, String> environment) {
        this.environment = environment;
    }

    static boolean isLoopback(String host) {
        return host.matches("localhost|127(\\.\\d+){3}|\\[?::1]?");
    }

    @Override
    public List<Proxy> select(URI uri) {
        String setting = variable(uri.getScheme() + "_proxy");
        String host = uri.getHost().toLowerCase(Locale.ROOT);
        if (setting.isEmpty() || isLoopback(host) || isExempt(host)) {
            return List.of(Proxy.NO_PROXY);
        }
        URI proxy = URI.create(setting.contains("://") ? setting : "http://" + setting);
        return List.of(new Proxy(
                Proxy.Type.HTTP,
                InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort())));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {}

    private boolean isExempt(String host) {
        return Arrays.stream(variable("no_proxy").toLowerCase(Locale.ROOT).split(","))
                .map(entry -> entry.strip().replaceFirst("^\\*?\\.", ""))
                .anyMatch(entry -> entry.equals("*") || host.equals(entry) || host.endsWith("." + entry));
    }

    private String variable(String name) {
        return environment
                .getOrDefault(name.toUpperCase(Locale.ROOT), environment.getOrDefault(name, ""))
                .strip();
    }
}
