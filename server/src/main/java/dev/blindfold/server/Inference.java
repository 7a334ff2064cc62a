package dev.blindfold.server;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.wire.InferMessage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** One inference request, from its first byte to its reply. It holds no thread while it waits. */
final class Inference implements Batcher.Job {
  private static final int MAX_JSON_BYTES = 16 << 20;

  /** What a request's headers and buffers take, however small it is. */
  private static final int OVERHEAD = 16 << 10;

  /** A client is taken at its word on the body's length only once it has sent this much. */
  private static final int EARNEST = 64 << 10;

  /** The JDK keeps a native copy of each thread's largest write, so a reply leaves in pieces. */
  private static final int PIECE = 256 << 10;

  private static final Duration UPLOAD_PATIENCE = Duration.ofSeconds(1);

  /**
   * Longer, since the kernel takes a reply in bursts, and one that is cut off cannot be told to
   * come again.
   */
  private static final Duration DOWNLOAD_PATIENCE = Duration.ofSeconds(3);

  private final GraphSpec graph;
  private final Request request;
  private final Response response;
  private final Callback callback;
  private final Batcher batcher;
  private final Replies replies;
  private final Admission.Ticket ticket;
  private final @Nullable String headerLength;
  private final long limit;
  private byte[] body = new byte[0];
  private int received;
  private long tensorBytes;
  private @Nullable InferMessage message;

  Inference(
      GraphSpec graph,
      Response response,
      Callback done,
      Admission admission,
      Batcher batcher,
      Replies replies) {
    this.graph = graph;
    this.request = response.getRequest();
    this.response = response;
    this.batcher = batcher;
    this.replies = replies;
    ticket = admission.admit();
    callback = Callback.from(ticket::release, done);
    headerLength = request.getHeaders().get(InferMessage.HEADER_LENGTH);
    limit =
        Math.max(
            MAX_JSON_BYTES, InferMessage.MAX_HEADER + graph.maxBatch() * graph.input().bytes());
  }

  void start() {
    guarded(() -> {
      String encoding = request.getHeaders().get(HttpHeader.CONTENT_ENCODING);
      if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
        throw new Refusal(415, "the body must not be compressed");
      }
      requireWithinLimit(request.getLength());
      ticket.grow(OVERHEAD);
      ticket.awaitClient(UPLOAD_PATIENCE, this::dropBody);
      read();
    });
  }

  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (Refusal e) {
      fail(e);
    } catch (BadInputException e) {
      fail(new Refusal(400, BlindfoldException.reason(e)));
    } catch (RuntimeException | OutOfMemoryError e) {
      callback.failed(e);
    }
  }

  private void requireWithinLimit(long length) {
    if (length > limit) {
      throw new Refusal(413, "the body is larger than " + limit + " bytes");
    }
  }

  private synchronized void append(Content.Chunk chunk) {
    int count = chunk.remaining();
    ticket.moved(count);
    long needed = (long) received + count;
    requireWithinLimit(needed);
    if (needed > body.length) {
      long claimed = request.getLength();
      int length =
          (int)
              Math.clamp(
                  needed >= EARNEST && claimed > 0 ? claimed : 2L * body.length,
                  needed,
                  claimed > 0 ? claimed : limit);
      ticket.grow(length - body.length);
      if (length == claimed && headerLength != null) {
        // Room for the reply too, so that no upload is refused at its very end.
        reserveTensors(
            Math.min(graph.maxBatch(), claimed / graph.input().bytes()) * graph.output().bytes());
      }
      body = Arrays.copyOf(body, length);
    }
    received += chunk.get(body, received, count);
  }

  private void reserveTensors(long bytes) {
    if (bytes > tensorBytes) {
      ticket.grow(bytes - tensorBytes);
      tensorBytes = bytes;
    }
  }

  /** If the ticket has given way, the client is refused when it next sends anything. */
  private synchronized void dropBody() {
    body = new byte[0];
    message = null;
  }

  private void read() {
    for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
      if (Content.Chunk.isFailure(chunk)) {
        throw chunk.getFailure() instanceof TimeoutException || ticket.isOverdue()
            ? new Refusal(408, "the body took too long")
            : new Refusal(400, "the body broke off");
      }
      try {
        append(chunk);
      } finally {
        chunk.release();
      }
      if (chunk.isLast()) {
        submit();
        return;
      }
    }
    request.demand(() -> guarded(this::read));
  }

  private void submit() {
    ticket.awaitServer();
    InferMessage parsed =
        InferMessage.parseRequest(
            ByteBuffer.wrap(body, 0, received),
            headerLength,
            (type, shape) -> {
              if (shape[0] < 1
                  || shape[0] > graph.maxBatch()
                  || type != graph.input().type()
                  || !Arrays.equals(shape, Shapes.batched(shape[0], graph.input().shape()))) {
                throw new Refusal(
                    400,
                    "the input must be "
                        + graph.input()
                        + " with 1 to "
                        + graph.maxBatch()
                        + " items, not "
                        + type
                        + " "
                        + Arrays.toString(shape));
              }
              // Numbers in JSON are parsed into a tensor of their own.
              long input = headerLength == null ? graph.input().bytes() : 0;
              reserveTensors(shape[0] * (input + graph.output().bytes()));
            });
    if (!parsed.wantsBinary()) {
      // Writing JSON copies the output once more.
      ticket.grow(parsed.tensor().shape()[0] * graph.output().bytes());
    }
    message = parsed;
    batcher.submit(this);
  }

  @Override
  public GraphSpec graph() {
    return graph;
  }

  @Override
  public TensorData input() {
    return requireNonNull(message).tensor();
  }

  @Override
  public boolean isOverdue() {
    return ticket.isOverdue();
  }

  @Override
  public void succeed(TensorData output) {
    InferMessage asked = requireNonNull(message);
    replies.count(request, graph.servedName(), 200);
    EndPoint connection = request.getConnectionMetaData().getConnection().getEndPoint();
    ticket.awaitClient(DOWNLOAD_PATIENCE, () -> connection.close(new TimeoutException()));
    if (!asked.wantsBinary()) {
      Thread.startVirtualThread(() -> writeJson(asked, output));
      return;
    }
    guarded(() -> {
      byte[] json = asked.binaryReply(graph.servedName(), output);
      response
          .getHeaders()
          .put(HttpHeader.CONTENT_TYPE, "application/octet-stream")
          .put(HttpHeader.CONTENT_LENGTH, (long) json.length + output.bytes().remaining())
          .put(InferMessage.HEADER_LENGTH, json.length);
      Content.copy(Content.Source.from(pieces(json, output.bytes())), this::write, callback);
    });
  }

  /**
   * The first piece has both the JSON and the tensor's start, so that a small reply is one write.
   */
  private static ByteBuffer[] pieces(byte[] json, ByteBuffer tensor) {
    ByteBuffer[] pieces = new ByteBuffer[Math.ceilDiv(tensor.limit(), PIECE)];
    Arrays.setAll(
        pieces, i -> tensor.slice(i * PIECE, Math.min(PIECE, tensor.limit() - i * PIECE)));
    pieces[0] =
        ByteBuffer.allocate(json.length + pieces[0].limit()).put(json).put(pieces[0]).flip();
    return pieces;
  }

  private void write(boolean last, @Nullable ByteBuffer piece, Callback written) {
    try {
      ticket.moved(piece == null ? 0 : piece.remaining());
    } catch (Refusal gaveWay) {
      written.failed(gaveWay);
      return;
    }
    response.write(last, piece, written);
  }

  /** As text a tensor is several times larger, so it is streamed. */
  private void writeJson(InferMessage asked, TensorData output) {
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, Replies.JSON);
    try {
      asked.writeJsonReply(
          graph.servedName(),
          output,
          new BufferedOutputStream(Content.Sink.asOutputStream(this::write), 32 << 10));
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      callback.failed(e);
      return;
    }
    callback.succeeded();
  }

  @Override
  public void fail(Refusal refusal) {
    // The rest of the body may take long to discard.
    dropBody();
    ticket.release();
    replies.refuse(response, callback, graph.servedName(), refusal);
  }
}
