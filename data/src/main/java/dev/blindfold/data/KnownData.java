package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.UserFolders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A public data set that can be asked for by name.
 *
 * @param base where its files are published
 * @param classes their names, if its files lack them
 */
public record KnownData(String name, String base, List<Download> files, List<String> classes) {
  private static final String MIRROR = "BLINDFOLD_DATA_MIRROR";
  private static final int TIMEOUT_MILLIS = 60_000;

  /** One file. No more than {@code bytes} of it are ever taken. */
  public record Download(String name, long bytes, String sha256) {}

  public static List<KnownData> all() {
    try (InputStream in = requireNonNull(KnownData.class.getResourceAsStream("known-data.json"))) {
      return List.of(Json.MAPPER.readValue(in, KnownData[].class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * {@code data} itself if it exists or is no known name, and otherwise that data set in the user's
   * cache.
   */
  public static Path resolve(Path data, Progress progress) {
    if (Files.exists(data, LinkOption.NOFOLLOW_LINKS)) {
      return data;
    }
    return all().stream()
        .filter(known -> plain(known.name).equals(plain(data.toString())))
        .findAny()
        .map(known ->
            known.fetch(UserFolders.cache().resolve("data"), System.getenv(MIRROR), progress))
        .orElse(data);
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }

  /**
   * Downloads what the cache lacks or holds damaged, and returns the path to read.
   *
   * @param mirror if given, files come from its {@code NAME/FILE}
   */
  Path fetch(Path cache, @Nullable String mirror, Progress progress) {
    Path folder = cache.resolve(name);
    for (Download file : files) {
      Path target = folder.resolve(file.name);
      String source =
          (mirror == null || mirror.isEmpty() ? base : mirror.replaceFirst("/*$", "/") + name + "/")
              + file.name;
      try {
        if (!isWhole(target, file)) {
          Files.createDirectories(folder);
          Files.deleteIfExists(target);
          progress.note("Downloading " + source + " to " + folder);
          SafeFiles.create(target, out -> download(source, file, out, progress));
        }
      } catch (IOException e) {
        throw new BlindfoldException(
            "cannot use the cache at " + folder + ": " + BlindfoldException.reason(e), e);
      }
    }
    if (!classes.isEmpty() && !Files.exists(folder.resolve("classes.txt"))) {
      SafeFiles.replace(folder.resolve("classes.txt"), String.join("\n", classes).getBytes(UTF_8));
    }
    return files.size() == 1 ? folder.resolve(files.get(0).name) : folder;
  }

  private static boolean isWhole(Path target, Download file) throws IOException {
    if (!Files.isRegularFile(target)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(target)) {
      return copy(in, file, OutputStream.nullOutputStream(), Progress.SILENT);
    }
  }

  private static void download(String source, Download file, OutputStream out, Progress progress) {
    try {
      URLConnection connection = URI.create(source).toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      if (connection instanceof HttpURLConnection http && http.getResponseCode() != 200) {
        throw new IOException("the server answered " + http.getResponseCode());
      }
      try (InputStream in = connection.getInputStream()) {
        if (!copy(in, file, out, progress)) {
          throw new IOException("it is not the published file: its checksum differs");
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new BlindfoldException(
          "cannot download "
              + source
              + ": "
              + (e instanceof UnknownHostException ? "unknown host" : BlindfoldException.reason(e))
              + "; give the path of a copy, or set "
              + MIRROR,
          e);
    }
  }

  /** Says whether what it copied was the file. */
  private static boolean copy(InputStream in, Download file, OutputStream out, Progress progress)
      throws IOException {
    MessageDigest digest = Sha256.digest();
    byte[] chunk = new byte[1 << 16];
    long done = 0;
    for (int got = in.read(chunk); got >= 0 && done <= file.bytes; got = in.read(chunk)) {
      digest.update(chunk, 0, got);
      out.write(chunk, 0, got);
      done += got;
      progress.update("Downloading", done, file.bytes);
    }
    progress.update("Downloading", 1, 1);
    return HexFormat.of().formatHex(digest.digest()).equals(file.sha256);
  }
}
