package org.twinexp.http.admission;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.KeyOperation;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.twinexp.http.settings.Rules;

/**
 * The voting site's keys, from a JWK Set file. A key's type fixes the algorithms that it checks. A
 * token's header only chooses among these keys: a key or a URL in it is never used.
 */
final class TokenKeys {
  private static final Logger LOG = LoggerFactory.getLogger(TokenKeys.class);
  private static final String SETTING = "twinexp.access.token-keys";
  private static final String USABLE =
      "a well-formed key for signatures: Ed25519, P-256, P-384, P-521, RSA from 2048 bits or HMAC from 256 bits";

  private record Key(JWK jwk, JWSVerifier verifier) {
    boolean isForSignatures() {
      Set<KeyOperation> operations = Objects.requireNonNullElse(jwk.getKeyOperations(), Set.of());
      return !KeyUse.ENCRYPTION.equals(jwk.getKeyUse())
          && (operations.isEmpty()
              || operations.contains(KeyOperation.VERIFY)
              || operations.contains(KeyOperation.SIGN))
          && (jwk.getAlgorithm() == null
              || verifier.supportedJWSAlgorithms().contains(jwk.getAlgorithm()));
    }

    boolean fits(JWSHeader header) {
      return verifier.supportedJWSAlgorithms().contains(header.getAlgorithm())
          // EdDSA and Ed25519 are two names for all that an Ed25519 key can do.
          && (jwk.getAlgorithm() == null
              || verifier instanceof Ed25519
              || jwk.getAlgorithm().equals(header.getAlgorithm()))
          && (jwk.getKeyID() == null
              || header.getKeyID() == null
              || jwk.getKeyID().equals(header.getKeyID()));
    }
  }

  private final List<Key> keys = new ArrayList<>();

  TokenKeys(String file) {
    List<Map<String, Object>> listed = read(file);
    for (int i = 0; i < listed.size(); i++) {
      Optional<Key> key = usable(listed.get(i));
      key.ifPresent(keys::add);
      // RFC 7517, 5 asks to ignore such keys.
      if (key.isEmpty()) {
        Object id = listed.get(i).getOrDefault("kid", "none");
        LOG.warn("{}: keys[{}] (kid: {}) is ignored. It is not {}.", SETTING, i, id, USABLE);
      }
    }
    if (keys.isEmpty()) {
      throw Rules.invalid(SETTING + " names a file with no key that is " + USABLE);
    }
    if (keys.stream().anyMatch(key -> key.jwk().isPrivate())) {
      LOG.warn("{} holds a secret key: whoever reads it can issue tokens.", SETTING);
    }
    LOG.info("Requests need a token, signed by one of the {} keys in {}", keys.size(), file);
  }

  boolean haveSigned(SignedJWT token) {
    return keys.stream().anyMatch(key -> key.fits(token.getHeader()) && hasSigned(key, token));
  }

  private static boolean hasSigned(Key key, SignedJWT token) {
    try {
      return token.verify(key.verifier());
    } catch (JOSEException e) {
      return false;
    }
  }

  /** No message quotes the setting or the file, since either may hold a secret by mistake. */
  private static List<Map<String, Object>> read(String file) {
    try {
      Map<String, Object> set = JSONObjectUtils.parse(Files.readString(Path.of(file)));
      return List.of(JSONObjectUtils.getJSONObjectArray(set, "keys"));
    } catch (IOException | InvalidPathException e) {
      throw Rules.invalid(SETTING + " must be the path of a readable file in UTF-8, and not a URL");
    } catch (ParseException | RuntimeException e) {
      throw Rules.invalid(SETTING + " must name a JWK Set, which is JSON such as {\"keys\":[...]}");
    }
  }

  private static Optional<Key> usable(Map<String, Object> fields) {
    try {
      JWK jwk = JWK.parse(fields);
      return Optional.ofNullable(verifier(jwk))
          .map(verifier -> new Key(jwk, verifier))
          .filter(Key::isForSignatures);
    } catch (ParseException | JOSEException | GeneralSecurityException | RuntimeException e) {
      return Optional.empty();
    }
  }

  private static @Nullable JWSVerifier verifier(JWK jwk)
      throws JOSEException, GeneralSecurityException {
    if (jwk instanceof OctetKeyPair key && Curve.Ed25519.equals(key.getCurve())) {
      return new Ed25519(key);
    } else if (jwk instanceof ECKey key && !Curve.SECP256K1.equals(key.getCurve())) {
      return new ECDSAVerifier(key);
    } else if (jwk instanceof RSAKey key && key.size() >= 2048) {
      return new RSASSAVerifier(key);
    }
    return jwk instanceof OctetSequenceKey key ? new MACVerifier(key) : null;
  }
}
