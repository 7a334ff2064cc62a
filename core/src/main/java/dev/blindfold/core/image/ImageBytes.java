package dev.blindfold.core.image;

import javax.imageio.stream.ImageInputStreamImpl;

/**
 * A file for a decoder, which stops one that goes on reading after the end. The lossless WebP
 * decoder would take zeros for the missing bytes, and say nothing.
 */
final class ImageBytes extends ImageInputStreamImpl {
  /** That decoder reads eight bytes ahead of what it needs, and again for each refill. */
  private static final int READS_PAST_THE_END = 256;

  private final byte[] file;
  private int misses;

  ImageBytes(byte[] file) {
    this.file = file;
  }

  @Override
  public int read() {
    return atEnd() ? -1 : file[(int) streamPos++] & 255;
  }

  @Override
  public int read(byte[] out, int offset, int length) {
    if (length == 0) {
      return 0;
    }
    if (atEnd()) {
      return -1;
    }
    int count = (int) Math.min(length, file.length - streamPos);
    System.arraycopy(file, (int) streamPos, out, offset, count);
    streamPos += count;
    return count;
  }

  private boolean atEnd() {
    bitOffset = 0;
    if (streamPos < file.length) {
      return false;
    }
    if (++misses > READS_PAST_THE_END) {
      throw new IllegalStateException("the pixels end early");
    }
    return true;
  }

  @Override
  public long length() {
    return file.length;
  }
}
