package dev.plumb.repo.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.RSAPrivateKey;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** Reads certificates and unencrypted keys from PEM text. Text around the blocks is ignored. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----([A-Za-z0-9+/=\\s]+)-----END");

    private Pem() {}

    /** None if the text holds none or one is damaged. */
    static List<Certificate> certificates(String text) {
        List<Certificate> found = new ArrayList<>();
        try {
            for (Matcher block = BLOCK.matcher(text); block.find(); ) {
                if (block.group(1).equals("CERTIFICATE")) {
                    found.add(CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(content(block))));
                }
            }
            return found;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return List.of();
        }
    }

    /** The first key, in PKCS #1, SEC 1 or PKCS #8 form. */
    static Optional<PrivateKey> privateKey(String text) {
        try {
            for (Matcher block = BLOCK.matcher(text); block.find(); ) {
                if (block.group(1).endsWith("PRIVATE KEY")) {
                    return Optional.of(key(describe(block.group(1), content(block))));
                }
            }
            return Optional.empty();
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    private static byte[] content(Matcher block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static PrivateKeyInfo describe(String form, byte[] der) throws IOException {
        return switch (form) {
            case "RSA PRIVATE KEY" ->
                new PrivateKeyInfo(
                        new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE),
                        RSAPrivateKey.getInstance(der));
            case "EC PRIVATE KEY" -> {
                ECPrivateKey key = ECPrivateKey.getInstance(der);
                yield new PrivateKeyInfo(
                        new AlgorithmIdentifier(X9ObjectIdentifiers.id_ecPublicKey, key.getParametersObject()), key);
            }
            default -> PrivateKeyInfo.getInstance(der);
        };
    }

    private static PrivateKey key(PrivateKeyInfo info) throws GeneralSecurityException, IOException {
        ASN1ObjectIdentifier id = info.getPrivateKeyAlgorithm().getAlgorithm();
        String algorithm = id.equals(PKCSObjectIdentifiers.rsaEncryption)
                ? "RSA"
                : id.equals(X9ObjectIdentifiers.id_ecPublicKey) ? "EC" : id.getId();
        return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded()));
    }
}
