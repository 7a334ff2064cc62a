package dev.blindfold.server;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.LongSupplier;

/** What {@code /metrics} shows. Labels come from the catalogue, never from a request. */
final class Metrics {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter requests =
      Counter.builder()
          .name("blindfold_requests_total")
          .help("Inference requests, and refused requests of any kind.")
          .labelNames("model", "status")
          .withoutExemplars()
          .register(registry);
  private final Histogram seconds =
      Histogram.builder()
          .name("blindfold_request_seconds")
          .help("From a request's first byte to its reply.")
          .classicOnly()
          .classicExponentialUpperBounds(0.00025, 4, 10)
          .withoutExemplars()
          .register(registry);
  private final Histogram joined =
      Histogram.builder()
          .name("blindfold_batch_requests")
          .help("Requests that ran as one batch.")
          .classicOnly()
          .classicExponentialUpperBounds(1, 2, 8)
          .withoutExemplars()
          .register(registry);
  private final Counter items =
      Counter.builder()
          .name("blindfold_items_total")
          .help("Batch items that have run.")
          .withoutExemplars()
          .register(registry);

  Metrics(LongSupplier queuedBytes) {
    gauge("blindfold_queue_bytes", "Memory set aside for requests in progress.", queuedBytes);
    gauge(
        "blindfold_heap_bytes",
        "Java's heap in use.",
        () -> Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
  }

  private void gauge(String name, String help, LongSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(out -> out.call((double) value.getAsLong()))
        .register(registry);
  }

  void request(String model, int status, long nanos) {
    requests.labelValues(model, Integer.toString(status)).inc();
    seconds.observe(nanos / 1e9);
  }

  /** A query that came over a link. */
  void served(String model, int itemCount) {
    requests.labelValues(model, "200").inc();
    items.inc(itemCount);
  }

  void batch(int requestCount, int itemCount) {
    joined.observe(requestCount);
    items.inc(itemCount);
  }

  byte[] text() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(out, registry.scrape());
    return out.toByteArray();
  }
}
