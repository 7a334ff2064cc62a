package dev.blindfold.core.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.core.BadInputException;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageTest {
  private static final byte[] RAMP = {0, 40, 80, (byte) 128, (byte) 200, (byte) 255};

  private static byte[] encode(BufferedImage picture, String format) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    assertThat(ImageIO.write(picture, format, file)).isTrue();
    return file.toByteArray();
  }

  private static BufferedImage ramp(int type, int factor) {
    BufferedImage picture = new BufferedImage(3, 2, type);
    for (int i = 0; i < RAMP.length; i++) {
      for (int band = 0; band < picture.getRaster().getNumBands(); band++) {
        picture.getRaster().setSample(i % 3, i / 3, band, (RAMP[i] & 0xff) * factor);
      }
    }
    return picture;
  }

  private static byte[] grey(byte[] file) {
    return Image.decode(file).withChannels(1).pixels();
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "bmp", "tiff"})
  void greyKeepsItsValues(String format) throws IOException {
    assertThat(grey(encode(ramp(BufferedImage.TYPE_BYTE_GRAY, 1), format))).isEqualTo(RAMP);
    assertThat(grey(encode(ramp(BufferedImage.TYPE_INT_RGB, 1), format))).isEqualTo(RAMP);
  }

  @Test
  void sixteenBitsScaleToEight() throws IOException {
    BufferedImage deep = ramp(BufferedImage.TYPE_USHORT_GRAY, 257);
    assertThat(deep.getRaster().getTransferType()).isEqualTo(DataBuffer.TYPE_USHORT);
    assertThat(grey(encode(deep, "png"))).isEqualTo(RAMP);
  }

  @Test
  void transparencyLiesOverWhite() throws IOException {
    BufferedImage picture = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
    picture.setRGB(1, 0, 0xff000000);
    assertThat(grey(encode(picture, "png"))).containsExactly(255, 0);
  }

  private static BufferedImage samples(int type, int... values) {
    ColorModel model =
        new ComponentColorModel(
            ColorSpace.getInstance(ColorSpace.CS_GRAY), false, false, Transparency.OPAQUE, type);
    WritableRaster raster = model.createCompatibleWritableRaster(values.length, 1);
    raster.setPixels(0, 0, values.length, 1, values);
    return new BufferedImage(model, raster, false, null);
  }

  @ParameterizedTest
  @CsvSource({"png,249,8", "tiff,1001,10", "png,3984,12", "png,15937,14"})
  void fewerBitsInSixteenAreRefused(String format, int brightest, int bits) throws IOException {
    byte[] file = encode(samples(DataBuffer.TYPE_USHORT, 0, brightest), format);
    assertThatThrownBy(() -> Image.decode(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("16-bit", "fit in " + bits + " bits", "save it with 8 bits");
  }

  @Test
  void aDarkPictureThatWasWidenedFromEightBitsStaysDark() throws IOException {
    assertThat(grey(encode(samples(DataBuffer.TYPE_USHORT, 0, 257, 20 * 257), "png")))
        .containsExactly(0, 1, 20);
    assertThat(grey(encode(samples(DataBuffer.TYPE_USHORT, 3, 20_001), "png")))
        .containsExactly(0, 78);
  }

  @ParameterizedTest
  @ValueSource(ints = {DataBuffer.TYPE_SHORT, DataBuffer.TYPE_INT, DataBuffer.TYPE_FLOAT})
  void samplesWithNoAgreedWhiteAreRefused(int type) {
    assertThatThrownBy(() -> Image.of(samples(type, 220, 249)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("no agreed white");
  }

  @ParameterizedTest
  @CsvSource({
    "png, 00000000 80ffffff ffffffff, 0 128 255",
    "png, 00ffffff 80ffffff ffffffff, 0 128 255",
    "png, 00000000 80808080 ffffffff, 0 64 255",
    "png, 00000000 fff0f0f0, 0 240",
    "gif, 00000000 ffffffff, 0 255",
    "png, 00000000 ff404040 ffffffff, 255 64 255",
    "png, 00000000 20000000, 255 223",
    "png, 00000000 00000000, 255 255"
  })
  void onlyWhatWouldVanishOnWhiteLiesOverBlack(String format, String colours, String expected)
      throws IOException {
    int[] argb = Arrays.stream(colours.split(" ")).mapToInt(HexFormat::fromHexDigits).toArray();
    BufferedImage picture = new BufferedImage(argb.length, 1, BufferedImage.TYPE_INT_ARGB);
    picture.setRGB(0, 0, argb.length, 1, argb, 0, argb.length);
    assertThat(grey(encode(picture, format)))
        .containsExactly(Arrays.stream(expected.split(" ")).mapToInt(Integer::parseInt).toArray());
  }

  @Test
  void aPictureThatIsWhollyHiddenIsRefused() {
    BufferedImage picture = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
    picture.setRGB(0, 0, 0x00ffffff);
    assertThatThrownBy(() -> Image.of(picture)).hasMessageContaining("fully transparent");
  }

  /** Where the stored top-left and top-right corners are shown, from the EXIF specification. */
  @ParameterizedTest
  @CsvSource({"1,0,1", "2,1,0", "3,3,2", "4,2,3", "5,0,2", "6,1,3", "7,3,1", "8,2,0"})
  void exifOrientationIsApplied(int orientation, int brightCorner, int midCorner)
      throws IOException {
    BufferedImage picture = new BufferedImage(32, 16, BufferedImage.TYPE_BYTE_GRAY);
    for (int i = 0; i < 32 * 8; i++) {
      picture.getRaster().setSample(i % 32, i / 32, 0, i % 32 < 16 ? 250 : 120);
    }
    byte[] jpeg = encode(picture, "jpeg");
    ByteBuffer file = ByteBuffer.allocate(jpeg.length + 36).put(jpeg, 0, 2);
    file.putShort((short) 0xffe1)
        .putShort((short) 34)
        .put("Exif\0\0MM\0*".getBytes(UTF_8))
        .putInt(8);
    file.putShort((short) 1)
        .putShort((short) 0x112)
        .putShort((short) 3)
        .putInt(1)
        .putInt(orientation << 16)
        .putInt(0);
    Image image = Image.decode(file.put(jpeg, 2, jpeg.length - 2).array());

    assertThat(image.width()).isEqualTo(orientation < 5 ? 32 : 16);
    int[] corners = {0, image.width() - 1, 512 - image.width(), 511};
    assertThat(image.pixels()[corners[brightCorner]] & 0xff).isCloseTo(250, within(4));
    assertThat(image.pixels()[corners[midCorner]] & 0xff).isCloseTo(120, within(4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "jpeg", "bmp"})
  void aCutOffFileIsRefused(String format) throws IOException {
    BufferedImage noise = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
    noise.setRGB(0, 0, 64, 64, new Random(1).ints(4096).toArray(), 0, 64);
    byte[] file = encode(noise, format);
    assertThatThrownBy(() -> Image.decode(Arrays.copyOf(file, file.length * 2 / 3)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("truncated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lossless", "lossy", "alpha"})
  void aCutOffWebpIsRefusedEvenIfItsHeaderIsCutToMatch(String form) throws IOException {
    byte[] file = Files.readAllBytes(Path.of("src/test/resources/pillow", form + ".webp"));
    byte[] cut = Arrays.copyOf(file, file.length * 2 / 3);
    assertThatThrownBy(() -> Image.decode(cut)).hasMessageContaining("truncated");
    ByteBuffer.wrap(cut).order(ByteOrder.LITTLE_ENDIAN).putInt(4, cut.length - 8);
    assertThatThrownBy(() -> Image.decode(cut)).hasMessageContaining("truncated");
  }

  @Test
  void aHeaderThatClaimsGigabytesIsRefused() throws IOException {
    byte[] file = encode(ramp(BufferedImage.TYPE_INT_RGB, 1), "bmp");
    ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).putInt(18, 20_000).putInt(22, 20_000);
    assertThatThrownBy(() -> Image.decode(file)).isInstanceOf(BadInputException.class);
  }

  /** The expected rows are Pillow's, with {@code Image.BILINEAR}. */
  @Test
  void resizingMatchesPillow() {
    Image row = new Image(1, 1, 6, RAMP);
    assertThat(Preprocessing.unit(1, 1, 2).fit(row).pixels()).containsExactly(51, 181);
    assertThat(Preprocessing.unit(1, 1, 8).fit(row).pixels())
        .containsExactly(0, 25, 55, 86, 122, 173, 221, 255);
  }

  @Test
  void croppingKeepsTheCentre() {
    Preprocessing crop =
        new Preprocessing(1, 1, 2, Resize.CROP, false, 1, new double[] {0}, new double[] {1});
    assertThat(crop.apply(new Image(1, 1, 6, RAMP))).containsExactly(80, 128);
  }

  @Test
  void meanAndStdFollowTheNetworksChannelOrder() {
    Preprocessing bgr =
        new Preprocessing(
            3, 1, 1, Resize.STRETCH, true, 2, new double[] {1, 2, 3}, new double[] {1, 2, 4});
    assertThat(bgr.apply(new Image(3, 1, 1, new byte[] {14, 20, 30}))).containsExactly(14, 4, 1);
  }
}
