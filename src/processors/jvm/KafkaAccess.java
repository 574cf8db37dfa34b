package kappabench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/**
 * The properties with which a Kafka client reaches an endpoint. The engines log and publish their
 * configuration, so these name the password's variable, and an instance reads it at each login.
 */
public final class KafkaAccess implements AuthenticateCallbackHandler {
  private static final Map<Endpoint.Tls, String> TRUST_FILES = new ConcurrentHashMap<>();

  private Endpoint.Login login;

  /** They hold only in this process, since they may name a file. */
  static Map<String, Object> properties(Endpoint broker) {
    var properties = new HashMap<String, Object>();
    var tls = broker.tls();
    var login = broker.login();
    properties.put("bootstrap.servers", broker.addressList());
    properties.put(
        "security.protocol", (login == null ? "" : "SASL_") + (tls == null ? "PLAINTEXT" : "SSL"));
    if (tls != null && tls.ca() != null)
      properties.put(
          "ssl.truststore.location", TRUST_FILES.computeIfAbsent(tls, KafkaAccess::save));
    if (login == null) return properties;
    // Kafka would retry a login that lacks its password, and bury the cause.
    login.password();
    var mechanism = requireNonNullElse(login.mechanism(), "PLAIN");
    var module = mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
    properties.put("sasl.mechanism", mechanism);
    properties.put("sasl.client.callback.handler.class", KafkaAccess.class.getName());
    properties.put(
        "sasl.jaas.config",
        "%s required user=\"%s\" variable=\"%s\";"
            .formatted(
                module.getName(),
                URLEncoder.encode(login.user(), UTF_8),
                URLEncoder.encode(login.passwordEnv(), UTF_8)));
    return properties;
  }

  /** A consumer that outlives its topic must not have the cluster make it again. */
  static Map<String, Object> consumerProperties(Endpoint broker) {
    var properties = properties(broker);
    properties.put("allow.auto.create.topics", false);
    return properties;
  }

  /** Samza's Kafka client is too old to take certificates as text. */
  private static String save(Endpoint.Tls tls) {
    try {
      var file = Files.createTempFile("trusted", ".jks");
      try (var out = Files.newOutputStream(file)) {
        tls.trusted().store(out, new char[0]);
      }
      return file.toString();
    } catch (IOException | GeneralSecurityException error) {
      throw new IllegalArgumentException("Kafka's CA certificates could not be used", error);
    }
  }

  @Override
  public void configure(
      Map<String, ?> config, String mechanism, List<AppConfigurationEntry> entries) {
    var options = entries.get(0).getOptions();
    login =
        new Endpoint.Login(
            URLDecoder.decode((String) options.get("user"), UTF_8),
            URLDecoder.decode((String) options.get("variable"), UTF_8),
            mechanism);
  }

  @Override
  public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
    for (var callback : callbacks) {
      if (callback instanceof NameCallback name) name.setName(login.user());
      else if (callback instanceof PasswordCallback password)
        password.setPassword(login.password().toCharArray());
      else throw new UnsupportedCallbackException(callback);
    }
  }

  @Override
  public void close() {}
}
