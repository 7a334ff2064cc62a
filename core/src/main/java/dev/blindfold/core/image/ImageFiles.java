package dev.blindfold.core.image;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Finding and reading the image files in a folder. */
public final class ImageFiles {
  /** HEIC and AVIF cannot be decoded, but are listed so that they are named and not left out. */
  private static final Pattern IMAGE =
      Pattern.compile("(?is).*\\.(png|jpe?g|jpe|jfif|bmp|gif|tiff?|webp|hei[cf]|avif)");

  /** Pictures in formats that there is no decoder for. */
  private static final Pattern OTHER_PICTURE =
      Pattern.compile(
          "(?is).*\\.(p[bgpnf]m|pam|jp2|j2[ck]|jpx|jxl|dcm|dicom|nii(\\.gz)?|fits?|npy|svg|psd|tga|pcx|ico|exr|hdr|dds|qoi|raw|dng|cr[23]|nef|arw|orf|raf|rw2)");

  private static final int MAX_BYTES = 512 << 20;

  private ImageFiles() {}

  /** The images at any depth, in order of path, without hidden and stray files. */
  public static List<Path> under(Path folder) {
    return Folders.files(folder, IMAGE);
  }

  /** The images, and what else is there. */
  public static Folders.Listing list(Path folder) {
    return Folders.list(folder, IMAGE);
  }

  /** Whether a file is named as a picture in a format that cannot be read, such as PGM or DICOM. */
  public static boolean isOtherPicture(Path file) {
    return OTHER_PICTURE.matcher(file.toString()).matches();
  }

  /** The refusal of such pictures in a folder. */
  public static BadInputException unreadable(Path folder, List<Path> pictures) {
    return new BadInputException(
        folder
            + " holds "
            + pictures.size()
            + " file(s) not named as PNG, JPEG, BMP, GIF, TIFF or WebP images: "
            + Folders.some(pictures)
            + "; convert them, or move them away");
  }

  /** An image file's bytes, unless there are too many. */
  public static byte[] read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) > Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 4)) {
        throw new IOException("it is too large for an image");
      }
      return in.readNBytes(MAX_BYTES);
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }
}
