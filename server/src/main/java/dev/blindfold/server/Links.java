package dev.blindfold.server;

import dev.blindfold.runtime.mpc.Channel;
import dev.blindfold.runtime.mpc.LinkException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The links that a follower or a dealer serves, each on a thread of its own. */
final class Links {
  private static final int MAX_LINKS = Math.clamp(Runtime.getRuntime().maxMemory() >> 23, 4, 512);

  private final Semaphore free = new Semaphore(MAX_LINKS);
  private final String caller;
  private final String served;
  private final Duration timeout;
  private final BiConsumer<Channel, IntConsumer> role;

  /**
   * Serves nothing yet.
   *
   * @param served what its work is called in the metrics
   * @param role serves one link, and says how many items each query had
   */
  Links(String caller, String served, Duration timeout, BiConsumer<Channel, IntConsumer> role) {
    this.caller = caller;
    this.served = served;
    this.timeout = timeout;
    this.role = role;
  }

  /** Upgrades a request's connection. */
  void accept(Response response, Callback callback, Replies replies) {
    Request request = response.getRequest();
    response
        .getHeaders()
        .put(HttpHeader.UPGRADE, Peer.PROTOCOL)
        .put(HttpHeader.CONNECTION, "Upgrade");
    if (!request.getHeaders().contains(HttpHeader.UPGRADE, Peer.PROTOCOL)) {
      throw new Refusal(426, "this route is for " + caller);
    }
    if (free.availablePermits() == 0) {
      throw new Refusal(503, "the server has too many links; try again");
    }
    Connector connector = request.getConnectionMetaData().getConnector();
    String from = Request.getRemoteAddr(request);
    request.setAttribute(
        HttpStream.UPGRADE_CONNECTION_ATTRIBUTE,
        new LinkConnection(
            request.getConnectionMetaData().getConnection().getEndPoint(),
            connector.getExecutor(),
            link -> {
              if (free.tryAcquire()) {
                Thread.ofPlatform()
                    .daemon()
                    .name("blindfold-link")
                    .start(() -> serve(link, connector, replies, from));
              } else {
                link.close();
              }
            }));
    response.setStatus(HttpStatus.SWITCHING_PROTOCOLS_101);
    callback.succeeded();
  }

  private void serve(LinkConnection link, Connector connector, Replies replies, String from) {
    try {
      role.accept(
          link.channel(caller).within(timeout),
          items -> {
            if (items > 0) {
              replies.metrics().served(served, items);
            }
            if (connector.isShutdown()) {
              throw new LinkException("the server is stopping", true);
            }
          });
    } catch (LinkException e) {
      // Links come and go, so only a fault in someone's settings is worth a line.
      if (!e.isPassing()) {
        replies.log().accept(from + " link: " + e.getMessage());
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      // ONNX Runtime's own message can quote a share.
      replies
          .log()
          .accept(
              from
                  + " link: "
                  + (e instanceof OutOfMemoryError
                      ? "the server ran out of memory"
                      : "a step failed"));
    } finally {
      link.close();
      free.release();
    }
  }

  /** Waits for every link's thread, once the connections are closed. */
  void drain() {
    free.acquireUninterruptibly(MAX_LINKS);
    free.release(MAX_LINKS);
  }
}
