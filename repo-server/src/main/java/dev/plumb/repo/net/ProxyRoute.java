package dev.plumb.repo.net;

import dev.plumb.api.problem.Reason;
import dev.plumb.api.repository.Repository;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** The proxy through which a host is reached. */
public record ProxyRoute(Proxy proxy, String username, String password) {
    private static final Pattern ADDRESS = Pattern.compile("(\\d{1,3}\\.){3}\\d{1,3}|[0-9a-f]*:[0-9a-f:]*");

    /** The proxy that the repository's Secret names, unless its {@code noProxy} exempts the host. */
    public static Optional<ProxyRoute> ofSecret(Access access, String host, int port) {
        Repository repository = access.repository();
        return choose(repository.get("proxy"), repository.get("noProxy"), host, port, access);
    }

    /** The Secret's proxy, else the one in the usual environment variables, which never applies to loopback. */
    static Optional<ProxyRoute> of(Access access, HttpUrl url, Map<String, String> environment) {
        if (!access.repository().get("proxy").isEmpty()) {
            return ofSecret(access, url.host(), url.port());
        }
        String exempt = "localhost,127.0.0.0/8,::1," + variable(environment, "no_proxy");
        return choose(variable(environment, url.scheme() + "_proxy"), exempt, url.host(), url.port(), access);
    }

    private static String variable(Map<String, String> environment, String name) {
        return environment.getOrDefault(name.toUpperCase(Locale.ROOT), environment.getOrDefault(name, ""));
    }

    private static Optional<ProxyRoute> choose(String proxy, String exempt, String host, int port, Access access) {
        if (proxy.isBlank()
                || Arrays.stream(exempt.toLowerCase(Locale.ROOT).split(","))
                        .anyMatch(entry -> exempts(entry.strip(), host, port))) {
            return Optional.empty();
        }
        String text = proxy.contains("://") ? proxy.strip() : "http://" + proxy.strip();
        boolean socks = text.startsWith("socks5://") || text.startsWith("socks5h://");
        HttpUrl url = HttpUrl.parse(socks ? "http" + text.substring(text.indexOf("://")) : text);
        if (url == null || url.isHttps()) {
            throw access.failure(
                    Reason.UNSUPPORTED,
                    "its proxy is not an http:// or socks5:// URL",
                    "Give the proxy as http://HOST:PORT or socks5://HOST:PORT.");
        }
        var address = InetSocketAddress.createUnresolved(url.host(), socks && url.port() == 80 ? 1080 : url.port());
        return Optional.of(new ProxyRoute(
                new Proxy(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, address), url.username(), url.password()));
    }

    private static boolean exempts(String entry, String host, int port) {
        if (entry.contains("/")) {
            return inBlock(entry, host);
        }
        String name = entry.endsWith(":" + port) ? entry.substring(0, entry.lastIndexOf(':')) : entry;
        String domain = name.startsWith("*.") ? name.substring(1) : name;
        return entry.equals("*")
                || host.equals(domain)
                || (!domain.isEmpty() && host.endsWith(domain.startsWith(".") ? domain : "." + domain));
    }

    private static boolean inBlock(String block, String host) {
        String[] parts = block.split("/", 2);
        if (!ADDRESS.matcher(parts[0]).matches() || !ADDRESS.matcher(host).matches()) {
            return false;
        }
        try {
            byte[] network = InetAddress.getByName(parts[0]).getAddress();
            byte[] address = InetAddress.getByName(host).getAddress();
            int differingBits =
                    new BigInteger(1, network).xor(new BigInteger(1, address)).bitLength();
            return network.length == address.length && differingBits <= network.length * 8 - Integer.parseInt(parts[1]);
        } catch (UnknownHostException | NumberFormatException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return proxy.toString();
    }
}
