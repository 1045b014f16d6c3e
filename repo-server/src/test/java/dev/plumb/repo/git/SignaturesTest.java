package dev.plumb.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.plumb.api.json.Json;
import dev.plumb.api.source.RepoQuery;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.Properties;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.RefUpdate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fixtures were signed by Git with GnuPG. */
class SignaturesTest extends GitFixture {
    @BeforeEach
    void trustKeys() throws IOException {
        setup.configMap(Signatures.KEYS_CONFIG_MAP, "all", fixture("keys.asc").replace("\n", "\r\n"));
        insert(Constants.OBJ_TREE, "");
    }

    @ParameterizedTest(name = "signed by {0}, with {1} listed: {2}")
    @CsvSource({
        "rsa,      rsa,     ''",
        "subkey,   subkey,  ''",
        "rsa,      subkey,  which is not allowed in project default",
        "unsigned, rsa,     is not signed",
        "revoked,  revoked, 'expired, revoked'",
        "expired,  expired, 'expired, revoked'",
    })
    void aCommitNeedsAGoodSignatureByAListedKey(String signer, String listed, String fault) throws IOException {
        publish("refs/heads/main", insert(Constants.OBJ_COMMIT, fixture(signer + ".commit")));
        assertThat(verdict("main")).as("while no key is listed").isEmpty();

        demand(listed);
        assertThat(verdict("main")).contains(fault).matches(text -> text.isEmpty() == fault.isEmpty());
    }

    @Test
    void aChangedCommitFails() throws IOException {
        publish("refs/heads/main", insert(Constants.OBJ_COMMIT, fixture("rsa.commit") + "and more\n"));
        demand("rsa");
        assertThat(verdict("main")).contains("bad signature");
    }

    @Test
    void aListedKeyMustAlsoBeInTheConfigMap() throws IOException {
        publish("refs/heads/main", insert(Constants.OBJ_COMMIT, fixture("rsa.commit")));
        demand("rsa");
        setup.configMap(Signatures.KEYS_CONFIG_MAP, "all", "not a key");
        assertThat(verdict("main")).contains("not in ConfigMap " + Signatures.KEYS_CONFIG_MAP);
    }

    @Test
    void anAnnotatedTagIsJudgedInPlaceOfItsCommit() throws IOException {
        publish("refs/heads/main", insert(Constants.OBJ_COMMIT, fixture("unsigned.commit")));
        publish("refs/tags/v1", insert(Constants.OBJ_TAG, fixture("rsa.tag")));
        repo.annotatedTag(
                "plain", insert(Constants.OBJ_COMMIT, fixture("rsa.commit")).name());
        demand("rsa");

        assertThat(verdict("v1")).isEmpty();
        assertThat(verdict("main")).contains("is not signed");
        assertThat(verdict("plain")).contains("a tag that is not signed");
    }

    private String verdict(String revision) {
        RepoQuery query = setup.query(repo.url(), revision);
        return open(query).unverified(query);
    }

    private void demand(String key) throws IOException {
        Properties fingerprints = new Properties();
        fingerprints.load(new StringReader(fixture("fingerprints.properties")));
        setup.with(Json.parseObject("""
                {"kind": "AppProject", "metadata": {"name": "default"}, "spec": {"signatureKeys": [{"keyID": "%s"}]}}""".formatted(fingerprints.getProperty(key))));
    }

    @CanIgnoreReturnValue
    private ObjectId insert(int type, String content) throws IOException {
        try (ObjectInserter inserter = repo.repository().newObjectInserter()) {
            ObjectId id = inserter.insert(type, content.getBytes(UTF_8));
            inserter.flush();
            return id;
        }
    }

    private void publish(String ref, ObjectId id) throws IOException {
        RefUpdate update = repo.repository().updateRef(ref);
        update.setNewObjectId(id);
        update.forceUpdate();
    }

    private static String fixture(String name) throws IOException {
        try (InputStream content = SignaturesTest.class.getResourceAsStream("signed/" + name)) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }
}
