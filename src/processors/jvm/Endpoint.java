package kappabench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.stream.Stream;

/** As in model/endpoint.ts. Whatever is optional there may be null here. */
record Endpoint(
    String host,
    int port,
    List<Address> others,
    Tls tls,
    Login login,
    String keyspace,
    String dataCenter,
    String consistency,
    String znode,
    String namespace) {

  record Address(String host, int port) {
    @Override
    public String toString() {
      return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
  }

  record Tls(String ca) {
    /** Null stands for the system's roots. */
    KeyStore trusted() throws GeneralSecurityException, IOException {
      if (ca == null) return null;
      // Unlike PKCS12, this format gives up its certificates without a password.
      var store = KeyStore.getInstance("JKS");
      store.load(null, null);
      var pem = new ByteArrayInputStream(ca.getBytes(UTF_8));
      for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(pem))
        store.setCertificateEntry("ca" + store.size(), certificate);
      return store;
    }
  }

  record Login(String user, String passwordEnv, String mechanism) {
    String password() {
      var password = System.getenv(passwordEnv);
      if (password != null && !password.isEmpty()) return password;
      throw new IllegalStateException(
          "the engine's environment has no variable %s with the password of %s"
              .formatted(passwordEnv, user));
    }
  }

  List<Address> addresses() {
    var first = Stream.of(new Address(host, port));
    return (others == null ? first : Stream.concat(first, others.stream())).toList();
  }

  String addressList() {
    return addresses().stream().map(Address::toString).collect(joining(","));
  }
}
