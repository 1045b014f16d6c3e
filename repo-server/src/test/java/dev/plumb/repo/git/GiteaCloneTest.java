package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.api.json.Json;
import dev.plumb.repo.net.Access;
import dev.plumb.sandbox.gitea.Gitea;
import dev.plumb.sandbox.gitea.GiteaRepo;
import dev.plumb.sandbox.gitea.SshKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.KeyPair;
import java.util.Map;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GiteaCloneTest extends GitFixture {
    private static Gitea gitea;
    private static GiteaRepo remote;
    private static String commit;

    @BeforeAll
    static void publish() {
        gitea = Gitea.shared();
        remote = gitea.createRepo("clones");
        commit = remote.commit(Map.of("a.yaml", "one"));
    }

    @Test
    void clonesOverHttpWithAPasswordOrAToken() {
        refusal(setup.query(remote.url(), "main")).hasMessageContaining("authentication required");
        setup.repository(remote.url(), "username", Gitea.USER, "password", gitea.password());
        assertThat(open(setup.query(remote.url(), "HEAD")).revision()).isEqualTo(commit);
        setup.repository(remote.url(), "bearerToken", gitea.token() + "\n");
        assertThat(open(setup.query(remote.url(), "HEAD")).revision()).isEqualTo(commit);
    }

    @Test
    void clonesOverSshOnlyFromAKnownHost() throws IOException {
        String url = remote.sshUrl();
        setup.repository(url, "sshPrivateKey", gitea.authorizeKey().privateKey());
        refusal(setup.query(url, "main")).hasMessageContainingAll("is unknown", "SHA256:", Access.SSH_CONFIG_MAP);
        knownHosts(gitea.knownHost().split(" ")[0] + " " + SshKey.generate().publicKey());
        refusal(setup.query(url, "main")).hasMessageContaining("not the known one");
        knownHosts(gitea.knownHost() + "\n@revoked " + gitea.knownHost());
        refusal(setup.query(url, "main")).hasMessageContaining("revoked");

        knownHosts("# ours\r\nnonsense\r\n" + gitea.knownHost() + "\r\n");
        assertThat(Setup.text(open(setup.query(url, "main")), "a.yaml")).isEqualTo("one");
    }

    @ParameterizedTest
    @CsvSource({"ssh-ed25519, 256", "ecdsa-sha2-nistp256, 256"})
    void readsOpenSshKeysAsWindowsSavesThem(String type, int bits) throws Exception {
        KeyPair pair = KeyUtils.generateKeyPair(type, bits);
        gitea.post(
                "/user/keys", Json.object().put("title", type).put("key", PublicKeyEntry.toString(pair.getPublic())));
        var text = new ByteArrayOutputStream();
        OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(pair, "", null, text);
        setup.repository(
                remote.sshUrl(),
                "insecure",
                "true",
                "sshPrivateKey",
                "\uFEFF" + text.toString(UTF_8).replace("\n", "\r\n"));

        assertThat(open(setup.query(remote.sshUrl(), "main")).revision()).isEqualTo(commit);
    }

    @Test
    void aMissingBrokenOrUnauthorisedKeyIsNamed() {
        String url = remote.sshUrl();
        knownHosts(gitea.knownHost());
        refusal(setup.query(url, "main")).hasMessageContaining("needs an sshPrivateKey");
        setup.repository(url, "sshPrivateKey", "not a key at all");
        refusal(setup.query(url, "main")).hasMessageContaining("is not an OpenSSH or PEM private key");
        setup.repository(url, "sshPrivateKey", SshKey.generate().privateKey());
        refusal(setup.query(url, "main")).hasMessageContaining("refused the SSH key");
    }

    @Test
    void anAbsentRepositoryIsReportedInTheHostsWords() {
        String url = remote.sshUrl().replace("clones", "absent");
        setup.repository(
                url, "insecure", "true", "sshPrivateKey", gitea.authorizeKey().privateKey());
        refusal(setup.query(url, "main")).hasMessageContaining("Cannot find repository");
    }

    @Test
    void aUrlThatCanBeReadAsTwoHostsIsRefused() {
        refusal(setup.query("git@localhost:x@127.0.0.1:shop.git", "main")).hasMessageContaining("not a valid Git URL");
    }

    @Test
    void aSilentSshHostTimesOut() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String url = "ssh://git@127.0.0.1:" + silent.getLocalPort() + "/shop.git";
            setup.repository(url, "sshPrivateKey", SshKey.generate().privateKey())
                    .parameter(Access.IDLE_SETTING, "1s");
            refusal(setup.query(url, "main")).hasMessageContaining("timed out");
        }
    }

    private void knownHosts(String lines) {
        setup.configMap(Access.SSH_CONFIG_MAP, "ssh_known_hosts", lines);
    }
}
