package dev.plumb.api.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plumb.api.json.Json;
import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** The short-lived JWT with which a GitHub App asks for an installation token. */
public final class GitHubAppClaim {
    private static final Pattern PEM =
            Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");

    // In DER: version 0, and the algorithm rsaEncryption.
    private static final byte[] PKCS8_RSA = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

    private GitHubAppClaim() {}

    public static String sign(String appId, String pemKey, Instant now) {
        // GitHub allows ten minutes; the start is set back in case the clocks differ.
        ObjectNode claims = Json.object()
                .put("iat", now.getEpochSecond() - 60)
                .put("exp", now.getEpochSecond() + 300)
                .put("iss", appId);
        String content = encode(Json.bytes(Json.object().put("alg", "RS256").put("typ", "JWT"))) + "."
                + encode(Json.bytes(claims));
        try {
            Signature signer = Signature.getInstance("SHA256withRSA");
            signer.initSign(key(pemKey));
            signer.update(content.getBytes(UTF_8));
            return content + "." + encode(signer.sign());
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    "githubAppPrivateKey holds no unencrypted RSA key",
                    "Store the PEM file that GitHub gave.",
                    e);
        }
    }

    /** GitHub hands out PKCS #1, and Java reads only PKCS #8, which is the same inside a wrapper. */
    private static PrivateKey key(String pem) throws GeneralSecurityException {
        Matcher block = PEM.matcher(pem);
        if (!block.find()) {
            throw new GeneralSecurityException("no PEM block");
        }
        byte[] der = Base64.getMimeDecoder().decode(block.group(2));
        byte[] wrapped = block.group(1) == null
                ? der
                : ByteBuffer.allocate(der.length + PKCS8_RSA.length + 8)
                        .putShort((short) 0x3082)
                        .putShort((short) (der.length + PKCS8_RSA.length + 4))
                        .put(PKCS8_RSA)
                        .putShort((short) 0x0482)
                        .putShort((short) der.length)
                        .put(der)
                        .array();
        return KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(wrapped));
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
