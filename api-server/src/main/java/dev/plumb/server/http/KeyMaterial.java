package dev.plumb.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/** A certificate chain and its private key, both as PEM. */
public record KeyMaterial(String certificate, String key) {
    private static final byte[] ECDSA_WITH_SHA256 = der(0x30, der(0x06, hex("2a8648ce3d040302")));
    private static final byte[] SUBJECT_ALT_NAME = der(0x06, hex("551d11"));
    private static final byte[] EXTENDED_KEY_USAGE = der(0x06, hex("551d25"));
    private static final byte[] SERVER_AUTH = der(0x06, hex("2b06010505070301"));
    private static final DateTimeFormatter UTC_TIME =
            DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A self-signed X.509 certificate for these host names and 127.0.0.1, good for ten years. */
    public static KeyMaterial selfSigned(List<String> hosts, Instant now) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair pair = generator.generateKeyPair();
            byte[] content = toBeSigned(hosts, now, pair.getPublic().getEncoded());
            Signature signer = Signature.getInstance("SHA256withECDSA");
            signer.initSign(pair.getPrivate());
            signer.update(content);
            byte[] signed = der(0x30, content, ECDSA_WITH_SHA256, der(0x03, new byte[1], signer.sign()));
            return new KeyMaterial(
                    pem("CERTIFICATE", signed),
                    pem("PRIVATE KEY", pair.getPrivate().getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK signs with ECDSA on P-256", e);
        }
    }

    @Override
    public String toString() {
        return "a certificate and its key";
    }

    // The JDK reads certificates but has no public way to write one. The layout is RFC 5280, section 4.1.
    private static byte[] toBeSigned(List<String> hosts, Instant now, byte[] publicKey) {
        byte[] name = new X500Principal("O=Plumb").getEncoded();
        byte[][] altNames = Stream.concat(
                        hosts.stream().map(host -> der(0x82, host.getBytes(UTF_8))),
                        Stream.of(der(0x87, new byte[] {127, 0, 0, 1})))
                .toArray(byte[][]::new);
        return der(
                0x30,
                der(0xa0, der(0x02, new byte[] {2})),
                der(0x02, new BigInteger(120, new SecureRandom()).toByteArray()),
                ECDSA_WITH_SHA256,
                name,
                der(0x30, time(now.minus(Duration.ofHours(1))), time(now.plus(Duration.ofDays(3650)))),
                name,
                publicKey,
                der(
                        0xa3,
                        der(
                                0x30,
                                der(0x30, SUBJECT_ALT_NAME, der(0x04, der(0x30, altNames))),
                                der(0x30, EXTENDED_KEY_USAGE, der(0x04, der(0x30, SERVER_AUTH))))));
    }

    private static byte[] time(Instant instant) {
        int year = instant.atOffset(ZoneOffset.UTC).getYear();
        String text = UTC_TIME.format(instant);
        return year < 2050 ? der(0x17, text.getBytes(UTF_8)) : der(0x18, (year / 100 + text).getBytes(UTF_8));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    private static String pem(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }
}
