package dev.plumb.sandbox.gitea;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/**
 * A new Ed25519 key.
 *
 * @param privateKey in PEM
 * @param publicKey as a line of authorized_keys
 */
public record SshKey(String privateKey, String publicKey) {
    private static final String TYPE = "ssh-ed25519";
    private static final int LENGTH = 32;

    public static SshKey generate() {
        try {
            KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
            byte[] encoded = pair.getPublic().getEncoded();
            ByteBuffer blob = ByteBuffer.allocate(8 + TYPE.length() + LENGTH)
                    .putInt(TYPE.length())
                    .put(TYPE.getBytes(UTF_8))
                    .putInt(LENGTH)
                    .put(encoded, encoded.length - LENGTH, LENGTH);
            Base64.Encoder base64 = Base64.getEncoder();
            return new SshKey(
                    "-----BEGIN PRIVATE KEY-----\n"
                            + base64.encodeToString(pair.getPrivate().getEncoded()) + "\n-----END PRIVATE KEY-----\n",
                    TYPE + " " + base64.encodeToString(blob.array()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Java 17 has Ed25519", e);
        }
    }
}
