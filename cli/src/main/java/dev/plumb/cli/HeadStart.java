package dev.plumb.cli;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.GroupKind;
import dev.plumb.api.yaml.Yaml;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import tools.jackson.databind.JsonNode;

/** Initialises the slowest libraries on another core, while the command line is still being parsed. */
final class HeadStart implements Runnable {
    private static final Set<String> REACH_A_CLUSTER = Set.of("app", "appset", "proj", "repo", "cluster", "check");

    private HeadStart() {}

    static void give(List<String> arguments) {
        if (!arguments.isEmpty() && REACH_A_CLUSTER.contains(arguments.get(0))) {
            var thread = new Thread(new HeadStart(), "head-start");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void run() {
        // In the order in which a command first needs them.
        prepareTls();
        JsonNode sample = Json.parse(Json.bytes(Json.object().put("kind", "Sample")));
        Caffeine.newBuilder().maximumSize(1).executor(Runnable::run).build().put(GroupKind.of(sample), sample);
        var unused = Yaml.write(sample);
    }

    private static void prepareTls() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], new TrustManager[0], null);
            var engine = context.createSSLEngine();
            engine.setUseClientMode(true);
            engine.wrap(
                    ByteBuffer.allocate(0),
                    ByteBuffer.allocate(engine.getSession().getPacketBufferSize()));
        } catch (GeneralSecurityException | IOException e) {
            // The command meets the same fault itself, and can say what it was doing.
        }
    }
}
