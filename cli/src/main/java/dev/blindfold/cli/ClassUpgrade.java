package dev.blindfold.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Rewrites a jar's Java 5 classes as Java 8's, which have stack maps. The AOT cache takes no older
 * class, nor any that uses one, so the launcher does this to its copy of picocli.
 */
public final class ClassUpgrade {
  private ClassUpgrade() {}

  /** The one argument is the jar, which must be on the class path too, as another file. */
  public static void main(String[] args) throws IOException {
    ClassFile files = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
    ClassTransform upgrade =
        ClassTransform.dropping(ClassFileVersion.class::isInstance)
            .andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL))
            .andThen(
                ClassTransform.endHandler(type -> type.withVersion(ClassFile.JAVA_8_VERSION, 0)));
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
        Stream<Path> entries = Files.walk(jar.getPath("/"))) {
      for (Path entry : entries.filter(path -> path.toString().endsWith(".class")).toList()) {
        var type = files.parse(entry);
        if (type.majorVersion() < ClassFile.JAVA_6_VERSION) {
          Files.write(entry, files.transformClass(type, upgrade));
        }
      }
    }
  }
}
