package org.twinexp.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In one lane and variable time, the cost formulas give the figures of the papers. */
class PublishedFiguresTest {
  private static final int LENGTH = 2047;

  /** A multiple of every group size here, and large enough for the squarings not to count. */
  private static final int MANY_TERMS = 3_603_600;

  @Test
  void fixedWindowsCostLittleMoreThanHacsModifiedWindows() {
    assertThat(modifiedWindows(1)).isEqualTo(3071);
    assertThat(modifiedWindows(7)).isCloseTo(2400, within(2.0));
    assertThat(new FixedWindows(6).cost(LENGTH).products() / modifiedWindows(7))
        .isBetween(1.0, 1.03);
  }

  @Test
  void algorithm1IsABlockOfOneGroup() {
    assertThat(perTerm(9, LENGTH, 9)).isCloseTo(510, within(0.5));
  }

  @Test
  void algorithm2() {
    assertThat(perTerm(9, LENGTH, MANY_TERMS)).isCloseTo(282.8, within(0.05));
  }

  @ParameterizedTest
  @CsvSource({"5,80,147", "6,174,349", "7,380,802", "8,845,1839", "9,1896,4148", "10,4231,9284"})
  void bestGroupSizeOfAlgorithm2(int groupSize, int shortest, int longest) {
    int middle = (shortest + longest) / 2;
    for (int other = 1; other <= 14; other++) {
      assertThat(perTerm(groupSize, middle, MANY_TERMS))
          .isLessThanOrEqualTo(perTerm(other, middle, MANY_TERMS));
      // The published ranges count sizes within one multiplication as tied. Costs are linear in ℓ.
      for (int end : new int[] {shortest, longest}) {
        assertThat(perTerm(groupSize, end, MANY_TERMS))
            .isLessThan(perTerm(other, end, MANY_TERMS) + 1);
      }
    }
  }

  @Test
  void bucketsBeatAlgorithm2OnLongProductsOnly() {
    assertThat(buckets(1000)).isGreaterThan(perTerm(9, LENGTH, 1000));
    assertThat(buckets(100_000)).isLessThan(0.7 * perTerm(9, LENGTH, 100_000));
  }

  @ParameterizedTest
  @CsvSource({"10,608", "100,313", "1000,225", "10000,176", "100000,143", "1000000,120"})
  void bestComb(int count, double published) {
    double best = Double.MAX_VALUE;
    for (int k = 1; k <= LENGTH; k++) {
      for (int m = 1; m <= 20; m++) {
        Comb comb = new Comb(LENGTH, k, m);
        double build = comb.buildCost(1).products();
        best = Math.min(best, build / count + comb.passCost(LENGTH, 1).products());
      }
    }
    assertThat(best).isCloseTo(published, withinPercentage(1.2));
  }

  @Test
  void storage() {
    assertThat(new Comb(3072, 16, 12).entries()).isEqualTo(65_536);
    Comb radix = Comb.radix(256, 8);
    assertThat(radix.entries() - radix.rows()).isEqualTo(32 * (256 - 1));
    assertThat(radix.passCost(256, 1).products()).isEqualTo((32 - 1) * Horner.notAllZero(8));
    assertThat(new M0m1(20, 11, 8).entries()).isEqualTo((11 + 1) * 4 + 2);
  }

  /** HAC 14.83. */
  private static double modifiedWindows(int k) {
    return (1 << (k - 1)) + (k + Horner.notAllZero(k)) * Math.floorDiv(LENGTH - 1, k) + 1;
  }

  private static double perTerm(int groupSize, int length, int terms) {
    return new SubsetProduct(groupSize).cost(terms, length, 1).products() / terms;
  }

  private static double buckets(int terms) {
    return IntStream.rangeClosed(1, 16)
            .mapToDouble(c -> new BucketProduct(c).cost(terms, LENGTH, 1).products())
            .min()
            .orElseThrow()
        / terms;
  }
}
