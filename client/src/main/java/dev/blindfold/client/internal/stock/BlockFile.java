package dev.blindfold.client.internal.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.crypto.Keystream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/**
 * The file of one block of pads: a magic number, the length of a JSON header, the header and its
 * checksum; an entry for each pad; then each pad's products. An entry is the seed, the products'
 * checksum, and a checksum of both and of the pad's place. Checksums are big-endian CRC-32C.
 */
final class BlockFile implements AutoCloseable {
  static final String NAME = "pads";
  static final int MAX_PADS = 256;

  private static final int MAGIC = 0x42465044;
  private static final int FORMAT = 2;

  /** The same layout, in a folder with no {@link Origin}. */
  private static final int UNBOUND_FORMAT = 1;

  private static final int MAX_HEADER = 1 << 16;
  private static final int SEED = Keystream.SEED_BYTES;
  private static final int ENTRY = SEED + 2 * Integer.BYTES;

  /** Small enough to stay in the processor's cache between the system's copy and ours. */
  private static final ThreadLocal<ByteBuffer> CHUNK =
      ThreadLocal.withInitial(
          () -> ByteBuffer.allocateDirect(64 << 10).order(ByteOrder.LITTLE_ENDIAN));

  /**
   * What a block says of itself.
   *
   * @param id its folder's name, so that a copy under another name is not a new block
   * @param provider the names and addresses of whoever saw its masks
   */
  record Header(
      int format, String model, String id, List<String> provider, int count, int padBytes) {
    static Header of(String model, String id, List<String> provider, int count, int padBytes) {
      return new Header(FORMAT, model, id, provider, count, padBytes);
    }
  }

  /** The contents are not what was written. */
  static final class Damage extends IOException {}

  private final Path path;
  private final byte[] json;
  private final Header header;
  private final int entries;
  private FileChannel channel;

  BlockFile(Path folder) throws IOException {
    path = folder.resolve(NAME);
    channel = open(path);
    try {
      ByteBuffer start = read(ByteBuffer.allocate(8), 0);
      int length = start.getInt(4);
      if (start.getInt(0) != MAGIC || length < 0 || length > MAX_HEADER) {
        throw new Damage();
      }
      ByteBuffer rest = read(ByteBuffer.allocate(length + 4), 8);
      json = Arrays.copyOf(rest.array(), length);
      if (rest.getInt(length) != crc(json, 0, length)) {
        throw new Damage();
      }
      int format = Json.MAPPER.readTree(json).path("format").asInt();
      if (format != FORMAT && format != UNBOUND_FORMAT) {
        throw new IOException("a newer Blindfold wrote " + path + "; upgrade Blindfold");
      }
      header = Json.MAPPER.readValue(json, Header.class);
      entries = length + 12;
      if (!folder.endsWith(header.id)
          || header.count > MAX_PADS
          || channel.size() != productsOf(header, entries, header.count)) {
        throw new Damage();
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Writes a whole block to the disk. */
  static void write(FileChannel out, Header header, Supplier<byte[]> pads) throws IOException {
    byte[] json = Json.MAPPER.writeValueAsBytes(header);
    int entries = json.length + 12;
    ByteBuffer head = ByteBuffer.allocate(entries + ENTRY * header.count);
    head.putInt(MAGIC).putInt(json.length).put(json).putInt(crc(json, 0, json.length));
    out.position(head.capacity());
    for (int index = 0; index < header.count; index++) {
      byte[] pad = pads.get();
      int products = crc(pad, SEED, pad.length - SEED);
      head.put(pad, 0, SEED).putInt(products).putInt(entryChecksum(header, index, pad, products));
      SafeFiles.write(out, ByteBuffer.wrap(pad, SEED, pad.length - SEED));
    }
    SafeFiles.write(out.position(0), head.flip());
    out.force(true);
  }

  boolean isUnbound() {
    return header.format == UNBOUND_FORMAT;
  }

  /** Raises the format in place, which a release that knows no {@link Origin} then refuses. */
  void declareBound() throws IOException {
    byte[] raised =
        new String(json, UTF_8)
            .replaceFirst("(?<key>\"format\"\\s*:\\s*)" + UNBOUND_FORMAT, "${key}" + FORMAT)
            .getBytes(UTF_8);
    SafeFiles.write(
        channel().position(8),
        ByteBuffer.allocate(raised.length + 4)
            .put(raised)
            .putInt(crc(raised, 0, raised.length))
            .flip());
    channel().force(true);
  }

  Header header() {
    return header;
  }

  /** A pad's seed, and the checksum of its products. */
  record Entry(Keystream masks, int products) {}

  /**
   * Reads a claimed pad's entry and wipes it, so that a device stolen later does not open recorded
   * traffic. A damaged seed could be one that the server can guess, so it never gets this far.
   */
  Entry takeEntry(int index) throws IOException {
    long position = entries + (long) ENTRY * index;
    ByteBuffer entry = read(ByteBuffer.allocate(ENTRY), position);
    if (entry.getInt(SEED + 4) != entryChecksum(header, index, entry.array(), entry.getInt(SEED))) {
      throw new Damage();
    }
    channel().write(ByteBuffer.allocate(ENTRY), position);
    return new Entry(new Keystream(Arrays.copyOf(entry.array(), SEED)), entry.getInt(SEED));
  }

  /** Reads the bytes {@code from} to {@code to} of a pad, counted from its seed, as words. */
  void readWords(int index, int from, int to, int[] out) throws IOException {
    ByteBuffer chunk = CHUNK.get();
    for (int at = from; at < to; at += chunk.capacity()) {
      int length = Math.min(chunk.capacity(), to - at);
      read(chunk.clear().limit(length), productsOf(header, entries, index) + at - SEED)
          .asIntBuffer()
          .get(out, (at - from) / Integer.BYTES, length / Integer.BYTES);
    }
  }

  void requireIntact(int index, Entry entry) throws IOException {
    byte[] products =
        read(ByteBuffer.allocate(header.padBytes - SEED), productsOf(header, entries, index))
            .array();
    if (crc(products, 0, products.length) != entry.products) {
      throw new Damage();
    }
  }

  private ByteBuffer read(ByteBuffer buffer, long position) throws IOException {
    while (buffer.hasRemaining()) {
      try {
        if (channel().read(buffer, position + buffer.position()) < 0) {
          throw new Damage();
        }
      } catch (ClosedChannelException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw new IOException("the thread was interrupted", e);
        }
      }
    }
    return buffer.flip();
  }

  /** Interrupting one reader closes the channel for all of them. */
  private synchronized FileChannel channel() throws IOException {
    if (!channel.isOpen()) {
      channel = open(path);
    }
    return channel;
  }

  private static FileChannel open(Path path) throws IOException {
    return FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  private static long productsOf(Header header, int entries, int index) {
    return entries + (long) ENTRY * header.count + (long) (header.padBytes - SEED) * index;
  }

  private static int entryChecksum(Header header, int index, byte[] seed, int products) {
    byte[] id = header.id.getBytes(UTF_8);
    ByteBuffer all =
        ByteBuffer.allocate(ENTRY + id.length)
            .put(seed, 0, SEED)
            .putInt(products)
            .putInt(index)
            .put(id);
    return crc(all.array(), 0, all.capacity());
  }

  private static int crc(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  @Override
  public synchronized void close() throws IOException {
    channel.close();
  }
}
