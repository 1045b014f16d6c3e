package dev.plumb.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plumb.api.cluster.ClusterConfig;
import dev.plumb.api.tls.ServerTrust;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;

/** Sets up TLS as kubectl does: a context that names an authority trusts that one alone, not the system's as well. */
final class Handshakes {
    private Handshakes() {}

    static ClusterConfig.Tls trust(Config config) {
        String authority = config.getCaCertData() != null || config.getCaCertFile() == null
                ? requireNonNullElse(config.getCaCertData(), "")
                : Base64.getEncoder().encodeToString(KubeContext.read(Path.of(config.getCaCertFile())));
        return new ClusterConfig.Tls(
                config.isTrustCerts(), requireNonNullElse(config.getTlsServerName(), ""), authority, "", "");
    }

    static OkHttpClient secure(OkHttpClient.Builder builder, Config config)
            throws GeneralSecurityException, IOException {
        ClusterConfig.Tls tls = trust(config);
        TrustManager[] trust = tls.insecure() || tls.caData().isEmpty()
                ? SSLUtils.trustManagers(config)
                : new TrustManager[] {
                    ServerTrust.only(new String(Base64.getMimeDecoder().decode(tls.caData()), UTF_8))
                };
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys(config), trust, null);
        OkHttpClient client = builder.sslSocketFactory(context.getSocketFactory(), (X509TrustManager) trust[0])
                .build();
        if (!tls.insecure() && tls.serverName().isEmpty()) {
            return client;
        }
        HostnameVerifier usual = client.hostnameVerifier();
        return client.newBuilder()
                .hostnameVerifier((host, session) -> tls.insecure() || usual.verify(tls.serverName(), session))
                .build();
    }

    private static KeyManager[] keys(Config config) throws GeneralSecurityException, IOException {
        if (config.getClientCertData() == null && config.getClientCertFile() == null) {
            return new KeyManager[0];
        }
        // A key in PKCS #8 does not show its algorithm in its heading, which is where fabric8 looks.
        byte[] chain = config.getClientCertData() == null
                ? KubeContext.read(Path.of(config.getClientCertFile()))
                : Base64.getMimeDecoder().decode(config.getClientCertData());
        Certificate own = CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(chain));
        config.setClientKeyAlgo(own.getPublicKey().getAlgorithm());
        return SSLUtils.keyManagers(config);
    }
}
