package dev.plumb.repo.remote;

import static java.util.Objects.requireNonNull;

import dev.plumb.api.problem.ProblemException;
import dev.plumb.api.problem.Reason;
import dev.plumb.api.text.Digests;
import dev.plumb.api.yaml.FileText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.EdECPrivateKeySpec;
import java.security.spec.NamedParameterSpec;
import java.util.HexFormat;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1UTCTime;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/**
 * The secret that a repo-server and its clients share. Each side derives both sides' Ed25519 certificates from it, shows
 * its own and trusts only the other's, so mutual TLS needs no authority and nothing expires.
 */
public final class SharedKey {
    private static final int SHORTEST = 32;
    private static final AlgorithmIdentifier ED25519 = new AlgorithmIdentifier(new ASN1ObjectIdentifier("1.3.101.112"));

    private final String secret;

    private SharedKey(String secret) {
        this.secret = secret;
    }

    public static SharedKey read(Path file) {
        String remedy = "Write a random one with: openssl rand -hex 32";
        try {
            String secret = FileText.decode(Files.readAllBytes(file)).text().strip();
            if (secret.length() < SHORTEST) {
                throw new ProblemException(
                        Reason.INVALID_INPUT,
                        file + ": the repo-server key has fewer than " + SHORTEST + " characters",
                        remedy);
            }
            return new SharedKey(secret);
        } catch (IOException e) {
            throw new ProblemException(Reason.INVALID_INPUT, file + ": the repo-server key cannot be read", remedy, e);
        }
    }

    /** Reads the file, which the first process to look for it makes, readable by its user alone. */
    public static SharedKey readOrCreate(Path file) {
        try {
            if (!Files.exists(file)) {
                create(file.toAbsolutePath());
            }
        } catch (IOException e) {
            throw new ProblemException(
                    Reason.INVALID_INPUT,
                    file + ": the repo-server key cannot be written",
                    "Name a key with --repo-server-key.",
                    e);
        }
        return read(file);
    }

    private static void create(Path file) throws IOException {
        byte[] random = new byte[SHORTEST];
        new SecureRandom().nextBytes(random);
        Path draft = Files.createTempFile(Files.createDirectories(requireNonNull(file.getParent())), "key", "");
        try {
            Files.createLink(file, Files.writeString(draft, HexFormat.of().formatHex(random)));
        } catch (FileAlreadyExistsException e) {
            // Another process was first, and its key holds.
        } finally {
            Files.delete(draft);
        }
    }

    SSLContext forServer() {
        return context("repo-server", "client");
    }

    SSLContext forClient() {
        return context("client", "repo-server");
    }

    private SSLContext context(String self, String peer) {
        try {
            char[] noPassword = {};
            PrivateKey key = KeyFactory.getInstance("Ed25519")
                    .generatePrivate(new EdECPrivateKeySpec(NamedParameterSpec.ED25519, seed(self)));
            KeyStore own = emptyStore();
            own.setKeyEntry(self, key, noPassword, new Certificate[] {certificate(self)});
            KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(own, noPassword);
            KeyStore trusted = emptyStore();
            trusted.setCertificateEntry(peer, certificate(peer));
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Java 17 has TLS 1.3 with Ed25519", e);
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private byte[] seed(String role) {
        return HexFormat.of().parseHex(Digests.sha256("plumb " + role + "\n" + secret));
    }

    private Certificate certificate(String role) throws GeneralSecurityException, IOException {
        byte[] seed = seed(role);
        byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
        Ed25519.generatePublicKey(seed, 0, publicKey, 0);
        X500Name name = new X500Name("CN=plumb " + role);
        var fields = new V3TBSCertificateGenerator();
        fields.setSerialNumber(new ASN1Integer(1));
        fields.setIssuer(name);
        fields.setSubject(name);
        fields.setStartDate(new Time(new ASN1UTCTime("700101000000Z")));
        fields.setEndDate(new Time(new ASN1GeneralizedTime("99991231235959Z")));
        fields.setSignature(ED25519);
        fields.setSubjectPublicKeyInfo(new SubjectPublicKeyInfo(ED25519, publicKey));
        TBSCertificate content = fields.generateTBSCertificate();
        byte[] signed = content.getEncoded();
        byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
        Ed25519.sign(seed, 0, signed, 0, signed.length, signature, 0);
        byte[] der = new DERSequence(new ASN1Encodable[] {content, ED25519, new DERBitString(signature)}).getEncoded();
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
    }
}
