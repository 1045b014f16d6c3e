package dev.plumb.e2e.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.plumb.api.config.Installation;
import dev.plumb.api.json.Json;
import dev.plumb.api.text.Digests;
import dev.plumb.server.auth.Jwt;
import dev.plumb.server.http.Exchange;
import dev.plumb.server.http.Gateway;
import dev.plumb.server.http.Parameters;
import java.net.URI;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stands in for Dex: an OpenID provider that serves its issuer's path on a port of its own, and signs one person in. */
final class LocalIssuer implements AutoCloseable {
    final List<String> cookiesSeen = new CopyOnWriteArrayList<>();

    private final String issuer;
    private final JsonNode clients;
    private final Gateway gateway;
    private volatile RSAKey key;
    private volatile Parameters authorization;

    /** @param configuration as Dex would be given it */
    LocalIssuer(JsonNode configuration) throws JOSEException {
        issuer = Json.text(configuration, "issuer");
        clients = configuration.path("staticClients");
        rotateKey();
        gateway = new Gateway(
                new Gateway.Endpoint("127.0.0.1", 0, URI.create(issuer).getPath(), null),
                () -> Installation.of("", List.of()),
                exchange -> this::answer);
    }

    String address() {
        return "127.0.0.1:" + gateway.port();
    }

    void rotateKey() throws JOSEException {
        key = new RSAKeyGenerator(2048).keyID(UUID.randomUUID().toString()).generate();
    }

    /** With enough groups that the token needs several cookies. */
    ObjectNode claims(String audience) {
        ObjectNode claims = Json.object()
                .put("iss", issuer)
                .put("sub", "opaque")
                .put("aud", audience)
                .put("exp", Instant.now().getEpochSecond() + 600);
        claims.putObject("federated_claims").put("user_id", "ada");
        IntStream.range(0, 400).forEach(i -> claims.withArrayProperty("groups").add("department-" + i));
        return claims;
    }

    String sign(ObjectNode claims) {
        try {
            var token = new JWSObject(
                    new JWSHeader.Builder(JWSAlgorithm.RS256)
                            .keyID(key.getKeyID())
                            .build(),
                    new Payload(Json.compact(claims)));
            token.sign(new RSASSASigner(key));
            return token.serialize();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        gateway.close();
    }

    private void answer(Exchange exchange) {
        cookiesSeen.addAll(exchange.cookies());
        switch (exchange.path()) {
            case "/.well-known/openid-configuration" ->
                send(
                        exchange,
                        Json.object()
                                .put("issuer", issuer)
                                .put("authorization_endpoint", issuer + "/auth")
                                .put("token_endpoint", issuer + "/token")
                                .put("jwks_uri", issuer + "/keys")
                                .set("response_types_supported", Json.array().add("code")));
            case "/keys" -> exchange.sendText(200, new JWKSet(key).toString());
            case "/auth" -> {
                authorization = exchange.query();
                // Dex lets a public client return to any port of localhost.
                String back = Json.flag(client(), "public")
                        ? authorization.get("redirect_uri")
                        : Json.text(client().path("redirectURIs").path(0));
                exchange.redirect(back + "?code=granted&state=" + authorization.get("state"));
            }
            default -> redeem(exchange);
        }
    }

    private JsonNode client() {
        return clients.valueStream()
                .filter(client -> Json.text(client, "id").equals(authorization.get("client_id")))
                .findFirst()
                .orElseThrow();
    }

    private static void send(Exchange exchange, JsonNode reply) {
        exchange.send(200, "application/json", Json.bytes(reply));
    }

    private void redeem(Exchange exchange) {
        JsonNode client = client();
        String credentials = Base64.getEncoder()
                .encodeToString((Json.text(client, "id") + ":" + Json.text(client, "secret")).getBytes(UTF_8));
        String challenge = Jwt.encode(Digests.newSha256()
                .digest(Parameters.parse(new String(exchange.body(), UTF_8))
                        .get("code_verifier")
                        .getBytes(UTF_8)));
        if ((Json.flag(client, "public") || exchange.header("Authorization").equals("Basic " + credentials))
                && challenge.equals(authorization.get("code_challenge"))) {
            ObjectNode claims = claims(Json.text(client, "id")).put("nonce", authorization.get("nonce"));
            // Dex tells the connector's name for the user only to those who ask for it.
            String token = sign(
                    authorization.get("scope").contains("federated:id") ? claims : claims.without("federated_claims"));
            send(
                    exchange,
                    Json.object()
                            .put("id_token", token)
                            .put("access_token", "opaque")
                            .put("token_type", "bearer"));
        } else {
            exchange.sendText(400, "{\"error\":\"invalid_grant\"}");
        }
    }
}
