package dev.blindfold.server;

/** A request that gets an error status. Its message is logged, so it never quotes the request. */
final class Refusal extends RuntimeException {
  final int status;

  Refusal(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }
}
