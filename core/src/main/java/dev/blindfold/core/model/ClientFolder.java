package dev.blindfold.core.model;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The device's half of a model. */
public final class ClientFolder {
  public static final String NAME = "client";

  /** The ending of a graph that lacks its last tensor's bytes, which are a layer's {@code .bin}. */
  public static final String GRAPH_HEAD = ".onnx-head";

  private final Path folder;
  private final ClientManifest manifest;
  private final String checksum;
  private final Set<String> checked = ConcurrentHashMap.newKeySet();

  private ClientFolder(Path folder, ClientManifest manifest, String checksum) {
    this.folder = folder;
    this.manifest = manifest;
    this.checksum = checksum;
  }

  /** Opens a model folder, or just its {@code client/} half. */
  public static ClientFolder open(Path model) {
    Manifests.Sealed<ClientManifest> half = Manifests.open(model, NAME, ClientManifest.class);
    return new ClientFolder(half.folder(), half.manifest(), half.checksum());
  }

  public Path folder() {
    return folder;
  }

  public ClientManifest manifest() {
    return manifest;
  }

  /** Of the manifest, and so of every file in both halves. */
  public String checksum() {
    return checksum;
  }

  /** A listed file's contents, after checking them. */
  public byte[] read(String name) {
    String sha256 = manifest.files().get(name);
    if (sha256 == null) {
      throw new BadInputException("the model is damaged: its manifest does not list " + name);
    }
    byte[] content = Manifests.readListed(folder, name, sha256);
    checked.add(name);
    return content;
  }

  /** The ONNX bytes of one of the device's own graphs. */
  public byte[] graph(String name) {
    if (!manifest.files().containsKey(name + GRAPH_HEAD)) {
      return read(name + ".onnx");
    }
    byte[] head = read(name + GRAPH_HEAD);
    byte[] tail = read(name + ".bin");
    return ByteBuffer.allocate(head.length + tail.length).put(head).put(tail).array();
  }

  /** Checks every file that has not been read yet. */
  public void verify() {
    manifest.files().keySet().stream().filter(name -> !checked.contains(name)).forEach(this::read);
  }

  /** Whether the {@code server/} half lies beside this one. */
  public boolean hasServerHalf() {
    return Files.isDirectory(serverPath());
  }

  /** The {@code server/} half that lies beside this one. */
  public ServerFolder serverHalf() {
    if (!hasServerHalf()) {
      throw new BadInputException(
          folder + " has no server/ half beside it to run in this process; give a server's URL");
    }
    ServerFolder server = ServerFolder.open(serverPath());
    if (!server.graphs().stream()
        .map(Json::write)
        .toList()
        .containsAll(manifest.graphs().stream().map(Json::write).toList())) {
      throw new BadInputException(
          "the model is damaged: " + serverPath() + " belongs to another model");
    }
    return server;
  }

  private Path serverPath() {
    return folder.toAbsolutePath().normalize().resolveSibling(ServerFolder.NAME);
  }
}
