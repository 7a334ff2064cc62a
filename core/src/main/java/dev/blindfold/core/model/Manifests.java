package dev.blindfold.core.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The envelope of a manifest: its format version, and a checksum of its own contents. */
public final class Manifests {
  public static final String FILE = "manifest.json";
  static final int FORMAT = 1;

  private Manifests() {}

  /** A manifest and its checksum. */
  record Sealed<T>(Path folder, T manifest, String checksum) {}

  /** Opens the half with this name, given either it or the model folder. */
  static <T> Sealed<T> open(Path model, String half, Class<T> type) {
    Path folder = Files.isDirectory(model.resolve(half)) ? model.resolve(half) : model;
    if (!Files.isRegularFile(folder.resolve(FILE))) {
      throw new BadInputException(
          Files.exists(model)
              ? model + " is not a model: it has no " + half + "/" + FILE
              : "there is no model at " + model);
    }
    Sealed<JsonNode> sealed = read(folder, JsonNode.class);
    boolean isClient = sealed.manifest.has("scheme");
    if (isClient != half.equals(ClientFolder.NAME)) {
      throw new BadInputException(
          model
              + " is the "
              + (isClient ? "device" : "server")
              + "'s half of a model; give the model folder or its "
              + half
              + "/ half");
    }
    try {
      return new Sealed<>(folder, Json.STRICT.treeToValue(sealed.manifest, type), sealed.checksum);
    } catch (JacksonException e) {
      throw BadInputException.unreadable(folder.resolve(FILE), e);
    }
  }

  public static byte[] write(Object manifest) {
    ObjectNode root = Json.MAPPER.createObjectNode().put("format", FORMAT).put("checksum", "");
    root.setAll(Json.MAPPER.<ObjectNode>valueToTree(manifest));
    root.put("checksum", checksum(Json.write(root).getBytes(UTF_8)));
    return (Json.write(root) + "\n").getBytes(UTF_8);
  }

  static <T> Sealed<T> read(Path folder, Class<T> type) {
    Path file = folder.resolve(FILE);
    try {
      byte[] json = Files.readAllBytes(file);
      if (!(Json.MAPPER.readTree(json) instanceof ObjectNode root)
          || !root.path("format").isInt()) {
        throw damaged(file, "it has no format version");
      }
      int format = root.remove("format").intValue();
      if (format != FORMAT) {
        throw new BadInputException(
            file
                + " has format "
                + format
                + ", and this Blindfold reads format "
                + FORMAT
                + "; upgrade Blindfold");
      }
      String checksum = root.path("checksum").asString("");
      if (!checksum.equals(checksum(json))) {
        throw damaged(file, "its checksum does not match");
      }
      root.remove("checksum");
      return new Sealed<>(folder, Json.MAPPER.treeToValue(root, type), checksum);
    } catch (JacksonException e) {
      throw damaged(file, BlindfoldException.reason(e));
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  /** Reads a file that a manifest lists, and holds it to its checksum. */
  static byte[] readListed(Path folder, String name, String sha256) {
    Path file = folder.resolve(name.replaceAll("\\p{Cc}", "?"));
    if (!file.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize())) {
      throw damaged(folder.resolve(FILE), "it lists a file outside its folder");
    }
    try {
      byte[] content = Files.readAllBytes(file);
      if (!Sha256.of(content).equals(sha256)) {
        throw damaged(file, "its checksum does not match");
      }
      return content;
    } catch (IOException e) {
      throw damaged(file, BlindfoldException.reason(e));
    }
  }

  /** Hashes the tokens as written, so that line ends and indentation do not count. */
  private static String checksum(byte[] json) {
    MessageDigest digest = Sha256.digest();
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      while (parser.nextToken() != null) {
        boolean own =
            "checksum".equals(parser.currentName())
                && parser.streamReadContext().getNestingDepth() == 1;
        if (!own) {
          digest.update((parser.getString() + '\0').getBytes(UTF_8));
        }
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static BadInputException damaged(Path file, String why) {
    return new BadInputException("the model is damaged: " + file + ": " + why);
  }
}
