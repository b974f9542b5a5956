package org.twinexp.backend;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.twinexp.lanes.Numbers;

/** The input of {@code exercise.c} for one kernel, and the check of its output. */
record KernelCases(KernelBuild kernel, List<Case> cases) {
  record Case(int limbs, BigInteger m, List<BigInteger> a, List<BigInteger> b) {}

  /** Takes the largest, a random and a small modulus for each size, and the extreme operands. */
  static KernelCases of(KernelBuild kernel) {
    Numbers numbers = new Numbers(52);
    List<Case> cases = new ArrayList<>();
    int tileBits = kernel.tile() * kernel.limbBits();
    for (int tiles : kernel.tileCounts()) {
      int bits = tiles * tileBits - kernel.spareBits();
      BigInteger small = ONE.setBit(Math.max(1, bits - tileBits));
      for (BigInteger m : List.of(Numbers.allOnes(bits), numbers.odd(bits), small)) {
        BigInteger bound = m.multiply(BigInteger.valueOf(kernel.bound()));
        BigInteger top = bound.subtract(ONE);
        BigInteger ones = Numbers.allOnes(m.bitLength());
        // Limbs of all ones between limbs of zero make the differences as large as they can be.
        BigInteger odd = ones.and(limbsWhere(kernel, tiles, i -> i % 2 == 1));
        BigInteger even = ones.xor(odd);
        BigInteger low =
            ones.and(limbsWhere(kernel, tiles, i -> i % 3 == 0 == (2 * i < 3 * tiles)));
        BigInteger x = numbers.uniform(bits + 9).mod(bound);
        BigInteger y = numbers.uniform(bits + 9).mod(bound);
        List<BigInteger> a = List.of(top, x, ones, odd, even, low, ZERO, m);
        List<BigInteger> b = List.of(top, y, ONE, odd, odd, low, top, m);
        for (int first = 0; first < a.size(); first += kernel.lanes) {
          int end = first + kernel.lanes;
          cases.add(
              new Case(tiles * kernel.tile(), m, a.subList(first, end), b.subList(first, end)));
        }
      }
    }
    return new KernelCases(kernel, cases);
  }

  /** Cuts the cases into parts whose input takes at most so many bytes. */
  List<KernelCases> split(int maxBytes) {
    List<KernelCases> parts = new ArrayList<>();
    int bytes = maxBytes;
    for (Case c : cases) {
      int size = Long.BYTES * (3 + 3 * kernel.lanes * c.limbs());
      if (bytes + size > maxBytes) {
        parts.add(new KernelCases(kernel, new ArrayList<>()));
        bytes = 0;
      }
      parts.get(parts.size() - 1).cases().add(c);
      bytes += size;
    }
    return parts;
  }

  Path write() throws IOException {
    BigInteger mask = Numbers.allOnes(kernel.limbBits());
    ByteBuffer words = ByteBuffer.allocate(1 << 22).order(ByteOrder.LITTLE_ENDIAN);
    for (Case c : cases) {
      words.putLong(c.limbs());
      words.putLong(c.m().negate().modInverse(mask.add(ONE)).longValue());
      for (List<BigInteger> register : List.of(Numbers.list(kernel.lanes, c::m), c.a(), c.b())) {
        for (int limb = 0; limb < c.limbs(); limb++) {
          for (BigInteger value : register) {
            words.putLong(value.shiftRight(kernel.limbBits() * limb).and(mask).longValue());
          }
        }
      }
    }
    words.putLong(0);
    return Files.write(
        Tools.OUTPUT.resolve("cases.bin"), Arrays.copyOf(words.array(), words.position()));
  }

  /** Follows the steps of exercise.c. */
  void check(String output) {
    List<BigInteger> emitted =
        output
            .lines()
            .filter(line -> line.length() == 17 && line.startsWith("="))
            .map(line -> new BigInteger(line.substring(1), 16))
            .toList();
    assertThat(emitted.size())
        .as(() -> output.substring(Math.max(0, output.length() - 1000)))
        .isEqualTo(cases.stream().mapToInt(c -> (5 * kernel.lanes + 16) * c.limbs()).sum());
    Iterator<BigInteger> words = emitted.iterator();
    for (Case c : cases) {
      BigInteger unscale = ONE.shiftLeft(kernel.limbBits() * c.limbs()).modInverse(c.m());
      IntFunction<BigInteger> entry = i -> (i % 4 == 1 ? c.b() : c.a()).get(i);
      int[] gathered = {1, 0, 3, 2, 7, 6, 5, 4};

      int[] selected = {0, 1, 1, 0, 1, 0, 0, 1};
      expect(c, words, lane -> c.a().get(lane).multiply(c.b().get(lane)).multiply(unscale));
      expect(c, words, lane -> c.a().get(lane).pow(4).multiply(unscale.pow(3)));
      expect(c, words, lane -> entry.apply(gathered[lane]));

      expect(c, words, lane -> (selected[lane] == 0 ? c.a() : c.b()).get(lane));
      expect(c, words, lane -> c.b().get(lane).pow(2).multiply(unscale));
      int count = 16 * (1 + c.limbs() % 16);
      IntFunction<BigInteger> lookedUp =
          i -> {
            int digit = Math.floorMod(-1 - 37 * i, count);
            int source = (digit + digit / 16 * 3) % (2 * kernel.lanes);
            return (source < kernel.lanes ? c.a() : c.b()).get(source % kernel.lanes);
          };
      for (int i = 0; i < 16; i += kernel.lanes) {
        int first = i;
        expect(c, words, lane -> lookedUp.apply(first + lane));
      }
    }
  }

  private void expect(Case c, Iterator<BigInteger> words, IntFunction<BigInteger> expected) {
    List<BigInteger> limbs = Numbers.list(kernel.lanes * c.limbs(), words::next);
    assertThat(limbs).allMatch(limb -> limb.bitLength() <= kernel.limbBits());
    for (int lane = 0; lane < kernel.lanes; lane++) {
      int offset = lane;
      BigInteger value =
          IntStream.range(0, c.limbs())
              .mapToObj(i -> limbs.get(kernel.lanes * i + offset).shiftLeft(kernel.limbBits() * i))
              .reduce(ZERO, BigInteger::add);
      assertThat(value).isLessThan(c.m().multiply(BigInteger.valueOf(kernel.bound())));
      assertThat(value.mod(c.m())).isEqualTo(expected.apply(lane).mod(c.m()));
    }
  }

  private static BigInteger limbsWhere(KernelBuild kernel, int tiles, IntPredicate allOnes) {
    return IntStream.range(0, tiles * kernel.tile())
        .filter(allOnes)
        .mapToObj(i -> Numbers.allOnes(kernel.limbBits()).shiftLeft(kernel.limbBits() * i))
        .reduce(ZERO, BigInteger::or);
  }
}
