package dev.plumb.cli;

import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.model.Application;
import dev.plumb.api.yaml.Yaml;
import dev.plumb.controller.health.HealthRules;
import dev.plumb.repo.RepoServer;
import dev.plumb.repo.git.GitStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import tools.jackson.databind.node.ObjectNode;

/** Initialises the slowest libraries on another core, while the command parses its words and waits for replies. */
public final class HeadStart implements Runnable {
    private static final Set<String> REACH_A_CLUSTER = Set.of("app", "appset", "proj", "repo", "cluster", "check");
    private static final String APPLICATION = """
    {"metadata": {"name": "sample", "creationTimestamp": "2000-01-01T00:00:00Z"}, "spec": {"source": {}},
     "status": {"sync": {}, "health": {}, "resources": [{}]}}""";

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
        ObjectNode sample = Json.parseObject(APPLICATION);
        int unusedHash = Application.of(sample).key().hashCode();
        // It holds no thread or file until it is asked for something.
        var unusedServer = RepoServer.open(RepoServer.Options.of(Path.of("")));
        GitStore.prepare();
        var unusedTree = Yaml.read(Yaml.write(sample), "a sample");
        var unusedHealth = HealthRules.of(Installation.of("", List.of())).judge(sample);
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
