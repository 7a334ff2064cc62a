package dev.blindfold.client.internal.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Closing;
import dev.blindfold.core.Json;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.crypto.Identity;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * A file of pads that one device alone can read. Its head is a magic number, the format, the public
 * keys of the device, the maker and a key used once, and the length of the description. The
 * description and each pad follow, sealed under what the device shares with those two keys.
 */
public final class Handover {
  static final int MAX_PADS = 10_000_000;

  private static final int MAGIC = 0x4246484f;
  private static final int FORMAT = 1;
  private static final int HEAD = 12 + 3 * Identity.BYTES;
  private static final int MAX_DESCRIPTION = 1 << 16;

  private final Contents contents;
  private final byte[] description;
  private final byte[] head;
  private final SealedChunks chunks;

  /**
   * The description: the model's checksum, the host names and addresses of any provider, and the
   * pads' number and size.
   */
  public record Contents(String model, List<String> provider, int count, long padBytes) {}

  /** Prepares one file for the device with this public key. */
  public Handover(Identity maker, byte[] device, Contents contents) {
    Identity once = Identity.fresh();
    this.contents = contents;
    description = Json.write(contents).getBytes(UTF_8);
    head =
        ByteBuffer.allocate(HEAD)
            .putInt(MAGIC)
            .putInt(FORMAT)
            .put(device)
            .put(maker.publicKey())
            .put(once.publicKey())
            .putInt(description.length)
            .array();
    chunks = new SealedChunks(head, once.agree(device), maker.agree(device));
  }

  public void write(OutputStream out, Supplier<byte[]> pads) throws IOException {
    out.write(head);
    chunks.write(description, out);
    for (int i = 0; i < contents.count; i++) {
      chunks.write(pads.get(), out);
    }
  }

  /** Reads a file, and gives out nothing that it has not authenticated. */
  public static final class Reader implements AutoCloseable {
    private final Path file;
    private final DataInputStream in;
    private final byte[] head = new byte[HEAD];
    private final SealedChunks chunks;
    private final Contents contents;
    private int read;

    public Reader(Path file, Identity device) {
      this.file = file;
      try {
        in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16));
      } catch (IOException e) {
        throw BadInputException.unreadable(file, e);
      }
      try {
        int length = readHead(device);
        chunks = new SealedChunks(head, device.agree(key(2)), device.agree(key(1)));
        contents = Json.readStrictly(chunks.read(length, in), Contents.class, "its description");
        BadInputException.requireRange("its number of pads", contents.count, 1, MAX_PADS);
      } catch (IOException | BadInputException e) {
        close();
        throw BadInputException.unreadable(file, e);
      }
    }

    private int readHead(Identity device) throws IOException {
      int got = in.readNBytes(head, 0, HEAD);
      ByteBuffer fields = ByteBuffer.wrap(head);
      if (fields.getInt(0) != MAGIC) {
        throw new IOException("it is not a file of pads");
      }
      if (got < HEAD) {
        throw new EOFException();
      }
      if (fields.getInt(4) != FORMAT) {
        throw new IOException("it is damaged, or a newer Blindfold wrote it");
      }
      if (!Arrays.equals(key(0), device.publicKey())) {
        throw new IOException("it was made for another device, " + Identity.name(key(0)));
      }
      int length = fields.getInt(HEAD - 4);
      if (length < 1 || length > MAX_DESCRIPTION) {
        throw new IOException("it is damaged");
      }
      return length;
    }

    Path file() {
      return file;
    }

    public Contents contents() {
      return contents;
    }

    public String maker() {
      return Identity.name(key(1));
    }

    /** Names this file's pads for good: every byte of the head goes into their key. */
    public String receipt() {
      return Sha256.of(head);
    }

    /** The next pad as it is stored. Check {@link Contents#padBytes} first. */
    public byte[] next() {
      try {
        byte[] pad = chunks.read((int) contents.padBytes, in);
        if (++read == contents.count && in.read() >= 0) {
          throw new IOException("it is longer than it says");
        }
        return pad;
      } catch (IOException e) {
        throw BadInputException.unreadable(file, e);
      }
    }

    private byte[] key(int number) {
      return Arrays.copyOfRange(
          head, 8 + number * Identity.BYTES, 8 + (number + 1) * Identity.BYTES);
    }

    @Override
    public void close() {
      Closing.quietly(in);
    }
  }
}
