package org.twinexp.backend;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One compiled kernel. The constants and contracts are those of {@code kernel.h}. */
final class Kernel {
  static final int MULTIPLY = 0;
  static final int SQUARE = 1;
  static final int COPY = 2;
  static final int SELECT = 3;

  static final int GATHER = 5;
  static final int SCATTER = 6;
  static final int SLICE = 7;
  static final int LOOK_UP = 8;

  static final int STEP_BYTES = 64;
  static final int STEP_COUNT = 4;
  static final int STEP_TARGET = 8;
  static final int STEP_LEFT = 16;
  static final int STEP_RIGHT = 24;
  static final int STEP_INDEX = 32;

  private static final int BLOCK = 8;

  private final Shape shape;
  private final Function contextBytes;
  private final Function prepare;
  private final Function run;

  private record Shape(int lanes, int limbBits, int spareBits, int tile, int maxLimbs) {}

  /** Loads a build of the kernel, if this processor can run it. */
  Kernel(InstructionSet set, Path file) throws UnavailableException {
    try {
      NativeLibrary library = NativeLibrary.getInstance(file.toAbsolutePath().toString());
      if (library.getFunction("twinexp_supported").invokeInt(new Object[0]) == 0) {
        throw UnavailableException.absent("this processor has no " + set.title());
      }
      int[] fields = library.getGlobalVariableAddress("twinexp_kernel_shape").getIntArray(0, 5);
      shape = new Shape(fields[0], fields[1], fields[2], fields[3], fields[4]);
      contextBytes = library.getFunction("twinexp_context_bytes");
      prepare = library.getFunction("twinexp_prepare");
      run = library.getFunction("twinexp_run");
    } catch (UnsatisfiedLinkError e) {
      throw new UnavailableException(
          "the kernel for " + set.title() + " was built for another system, or does not load", e);
    }
  }

  /** Loads the build that is packed with the classes. */
  static Kernel packed(InstructionSet set) throws UnavailableException {
    if (Kernel.class.getResource(set.resource()) == null) {
      throw UnavailableException.absent("this build has no kernel for " + set.title());
    }
    try {
      File file = Native.extractFromResourcePath(set.resource(), Kernel.class.getClassLoader());
      try {
        return new Kernel(set, file.toPath());
      } finally {
        // JNA names the copies that it takes out of a jar like this. A loaded library stays mapped.
        if (file.getName().startsWith("jna")) {
          Files.delete(file.toPath());
        }
      }
    } catch (IOException e) {
      throw new UnavailableException("a kernel cannot be unpacked into jna.tmpdir", e);
    }
  }

  int maxModulusBits() {
    return shape.maxLimbs() * shape.limbBits() - shape.spareBits();
  }

  /** Takes the whole tiles that hold a modulus and the spare bits. */
  Layout layout(int modulusBits) {
    int tileBits = shape.tile() * shape.limbBits();
    int limbs = (modulusBits + shape.spareBits() + tileBits - 1) / tileBits * shape.tile();
    return new Layout(shape.lanes(), shape.limbBits(), limbs, (limbs + BLOCK - 1) / BLOCK * BLOCK);
  }

  int contextBytes(int limbs) {
    return contextBytes.invokeInt(new Object[] {limbs});
  }

  void prepare(long context, long modulus, int limbs, long inverse) {
    prepare.invokeVoid(new Object[] {context, modulus, limbs, inverse});
  }

  void run(long context, long steps, int count) {
    run.invokeVoid(new Object[] {context, steps, count});
  }
}
