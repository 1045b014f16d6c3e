package dev.plumb.e2e.ui;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Binder;
import dev.plumb.api.json.Json;
import dev.plumb.e2e.Wait;
import dev.plumb.sandbox.process.Child;
import dev.plumb.sandbox.process.Folders;
import dev.plumb.sandbox.process.Ports;
import dev.plumb.sandbox.program.Program;
import dev.plumb.sandbox.program.Programs;
import java.io.File;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One WebDriver session. It uses Firefox or Chromium if that is on PATH with its driver, and otherwise installs
 * Firefox. {@code PLUMB_BROWSER=firefox} or {@code chromium} chooses. The browser can look up no host name.
 */
final class Driver implements AutoCloseable {
    /** The browser's refusal of a command, which a later try may not meet. */
    static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refused(String message) {
            super(message);
        }
    }

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Path folder = Folders.temporary("plumb-browser");
    private final int port = Ports.free();
    private final Child process;
    private final String session;

    Driver() {
        boolean chromium = usesChromium();
        Path driver = chromium ? onPath("chromedriver").orElseThrow() : Programs.find(Program.GECKODRIVER);
        Map<String, Object> capabilities = chromium ? chromium() : firefox();
        process = Child.start(
                        "driver",
                        folder,
                        List.of(driver.toString(), "--port=" + port),
                        chromium ? Map.of("HOME", folder.toString()) : firefoxEnvironment())
                .awaitReady(() -> Ports.isListening(port), Wait.LIMIT);
        JsonNode created = send("POST", "/session", Map.of("capabilities", Map.of("alwaysMatch", capabilities)));
        session = "/session/" + Json.text(created, "sessionId");
    }

    @CanIgnoreReturnValue
    JsonNode post(String command, Map<String, ?> body) {
        return send("POST", session + command, body);
    }

    JsonNode get(String command) {
        return send("GET", session + command, Map.of());
    }

    void deleteCookies() {
        send("DELETE", session + "/cookie", Map.of());
    }

    @Override
    public void close() {
        List<ProcessHandle> browser = process.handle().descendants().toList();
        browser.forEach(ProcessHandle::destroyForcibly);
        process.close();
        Folders.delete(folder);
    }

    @CanIgnoreReturnValue
    private JsonNode send(String method, String path, Map<String, ?> body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + path))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", "application/json")
                .method(
                        method,
                        method.equals("POST")
                                ? HttpRequest.BodyPublishers.ofByteArray(Json.bytes(Binder.tree(body)))
                                : HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> response =
                http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        JsonNode value = Json.parse(response.body()).path("value");
        if (response.statusCode() != 200) {
            throw new Refused(Json.text(value, "error") + ": " + Json.text(value, "message"));
        }
        return value;
    }

    private static boolean usesChromium() {
        String chosen = System.getenv().getOrDefault("PLUMB_BROWSER", "");
        boolean hasFirefox =
                onPath("firefox").isPresent() && onPath("geckodriver").isPresent();
        boolean hasChromium =
                chromiumBinary().isPresent() && onPath("chromedriver").isPresent();
        return chosen.isEmpty() ? hasChromium && !hasFirefox : chosen.equals("chromium");
    }

    private Map<String, Object> firefox() {
        Path profile = folder.resolve("profile");
        // Otherwise its window cannot be as narrow as a phone.
        Folders.writePrivate(
                profile.resolve("chrome/userChrome.css"),
                ":root { min-width: 0 !important; } #navigator-toolbox { display: none !important; }");
        Map<String, Object> preferences = Map.ofEntries(
                Map.entry("network.dns.disabled", true),
                Map.entry("network.proxy.type", 0),
                Map.entry("ui.prefersReducedMotion", 1),
                Map.entry("toolkit.legacyUserProfileCustomizations.stylesheets", true),
                Map.entry(
                        "security.sandbox.content.read_path_whitelist",
                        condaPrefix().map(prefix -> prefix + "/").orElse("")));
        return Map.of(
                "moz:firefoxOptions",
                Map.of(
                        "binary",
                        firefoxBinary().toString(),
                        "args",
                        List.of("-headless", "-profile", profile.toString()),
                        "prefs",
                        preferences));
    }

    /** conda-forge's build finds the libraries and fonts that were installed with it only when it is told where. */
    private Map<String, String> firefoxEnvironment() {
        Map<String, String> environment = new HashMap<>(Map.of("HOME", folder.toString()));
        condaPrefix().ifPresent(prefix -> {
            environment.put("LD_LIBRARY_PATH", prefix.resolve("lib").toString());
            environment.put(
                    "FONTCONFIG_FILE", prefix.resolve("etc/fonts/fonts.conf").toString());
        });
        return environment;
    }

    private static Optional<Path> condaPrefix() {
        return Optional.of(
                        Programs.find(Program.FIREFOX).getParent().resolve("..").normalize())
                .filter(prefix -> Files.isDirectory(prefix.resolve("conda-meta"))
                        && Files.exists(prefix.resolve("etc/fonts/fonts.conf")));
    }

    private static Path firefoxBinary() {
        Path found = Programs.find(Program.FIREFOX);
        // conda-forge puts a link beside the real program's folder, and geckodriver reads files next to the program.
        Path real = found.resolveSibling("FirefoxApp").resolve("firefox");
        return Files.exists(real) ? real : found;
    }

    private Map<String, Object> chromium() {
        List<String> arguments = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--force-prefers-reduced-motion",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Ports.LOOPBACK,
                "--user-data-dir=" + folder.resolve("profile")));
        if (System.getProperty("user.name").equals("root")) {
            arguments.add("--no-sandbox");
        }
        return Map.of(
                "goog:chromeOptions",
                Map.of("binary", chromiumBinary().orElseThrow().toString(), "args", arguments));
    }

    private static Optional<Path> chromiumBinary() {
        return onPath("chromium").or(() -> onPath("google-chrome"));
    }

    private static Optional<Path> onPath(String command) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, command))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
