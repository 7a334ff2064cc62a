package dev.blindfold.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Certificates;
import dev.blindfold.core.Token;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.RawHttp;
import dev.blindfold.testkit.TlsFiles;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecureServerIT {
  @TempDir Path folder;

  private static InferenceServer.Builder builder() {
    return InferenceServer.builder(List.of(Fixtures.TINY)).port(0).log(_ -> {});
  }

  private static HttpClient trusting(Path certificate) throws Exception {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    trusted.setCertificateEntry("server", Certificates.read(certificate).getFirst());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(context).build();
  }

  @ParameterizedTest
  @CsvSource({"RSA,true", "RSA,false", "EC,true", "EC,false"})
  void everyUsualFormOfKeyServes(String algorithm, boolean pkcs8) throws Exception {
    TlsFiles files = TlsFiles.create(folder, algorithm, pkcs8);
    Token token = Token.read(files.token());
    try (InferenceServer server =
            builder().tls(files.certificate(), files.key()).token(token).start();
        HttpClient http = trusting(files.certificate())) {
      HttpRequest request =
          HttpRequest.newBuilder(server.uri().resolve("/v2"))
              .header("Authorization", token.header())
              .build();
      assertThat(http.send(request, HttpResponse.BodyHandlers.ofString()).body())
          .contains("binary_tensor_data");
    }
  }

  @Test
  void aKeyMustBeTheCertificates() throws Exception {
    TlsFiles files = TlsFiles.create(folder, "EC", true);
    TlsFiles other = TlsFiles.create(folder.resolve("other"), "EC", true);
    assertRefused(() -> builder().tls(files.certificate(), other.key()), "is not the key");
    assertRefused(() -> builder().tls(files.certificate(), files.certificate()), "no private key");
  }

  @Test
  void beyondLoopbackItNeedsTlsAndALongToken() throws Exception {
    TlsFiles files = TlsFiles.create(folder, "EC", true);
    assertRefused(
        builder().host("0.0.0.0").token(Token.read(files.token()))::start, "TLS and a token");
    InferenceServer.Builder secure =
        builder().host("0.0.0.0").tls(files.certificate(), files.key());
    assertRefused(secure::start, "TLS and a token");
    assertRefused(secure.token(Token.of("short"))::start, "at least 16");
  }

  private static void assertRefused(Runnable setUp, String words) {
    assertThatThrownBy(setUp::run)
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(words);
  }

  @Test
  void onlyHealthIsOpen() throws Exception {
    try (InferenceServer server = builder().token(Token.of("secret")).start()) {

      for (String path :
          List.of(
              "/v2/health/live",
              "/v2/health/ready",
              "/v2",
              "/metrics",
              "/v2/models/x/ready",
              "/v2/health/live/../../../metrics")) {
        try (RawHttp http = new RawHttp(server.uri())) {
          assertThat(
                  http.send("GET " + path, "Authorization: Bearer SECRET\r\n", new byte[0])
                      .status())
              .as(path)
              .isEqualTo(path.matches(".*health/\\w+") ? 200 : 401);
        }
      }
    }
  }
}
