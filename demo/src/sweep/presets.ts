import { Failure } from '../failure';
import { describeProtocol, UNBLINDED } from '../protocol';
import { SERVER_SETTINGS } from '../settings/names';
import { namedGroup, readGroup, readProtocol, readWorkload, usedServers } from '../settings/read';
import type { Settings } from '../settings/store';
import { bitLength, randomOfLength } from '../workload';
import type { Curve, Grid } from './sweep';

export interface Preset {
  about: string;
  grid(settings: Settings): Grid;
}

const secret = 'exponent';
const STEPS_OF_N = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192];

/** Bits of the modulus and of the exponent. */
const NIST_SIZES = [
  [2048, 224],
  [3072, 256],
  [7680, 384],
  [15360, 512],
] as const;
const RSA_CRT_SIZES = [
  [1024, 2048],
  [1536, 3072],
  [3840, 7680],
  [7680, 15360],
] as const;

export const presets = {
  settings: {
    about: 'Doubles the number of powers from 1 up to the N in your settings.',
    grid(settings) {
      const choice = readGroup(settings);
      const workload = readWorkload(settings, choice);
      const counts = [...STEPS_OF_N.filter((n) => n < workload.n), workload.n];
      const chosen = readProtocol(settings);
      const isUnblinded = describeProtocol(chosen) === describeProtocol(UNBLINDED);
      return {
        curves: [{ choice, workloads: counts.map((n) => ({ ...workload, n })) }],
        protocols: isUnblinded ? [chosen] : [chosen, UNBLINDED],
      };
    },
  },

  famodulus: {
    about:
      '50 to 1000 powers at 1024, 2048 and 3072 bits: checked by one challenge, unchecked, and ' +
      'with nothing secret. It can take minutes. At 3072 bits the authors of famodulus reported ' +
      'speed-ups of 13 unchecked and 7.8 checked, against a library from before BigInt. The ' +
      'baseline here is far faster, so the same ratio is harder to reach.',
    grid(settings) {
      if (usedServers(settings).length === 1) {
        const fields = SERVER_SETTINGS.slice(0, 2).filter((field) => !settings(field));
        throw new Failure('The famodulus grid has challenges, which need two servers.', { fields });
      }
      return {
        curves: (['modp1024', 'modp2048', 'modp3072'] as const)
          .map(namedGroup)
          .map((choice) => batches(choice, bitLength(choice.group.p) - 1, [50, 100, 500, 1000])),
        protocols: [{ secret, check: { challenges: 1 } }, { secret, check: 'none' }, UNBLINDED],
      };
    },
  },

  sizes: {
    about:
      "One power on BigInt and on the kernel, at NIST's sizes for discrete logarithms and then at those of " +
      'RSA with the Chinese remainder theorem. The moduli are random odd numbers. No server is used.',
    grid: () => ({
      curves: [...NIST_SIZES, ...RSA_CRT_SIZES].map(([modulusBits, exponentBits]) => {
        const group = { p: randomOfLength(modulusBits) | 1n };
        return batches({ name: 'random', label: 'a random modulus', group }, exponentBits, [1]);
      }),
      protocols: [],
    }),
  },
} satisfies Record<string, Preset>;

function batches(choice: Curve['choice'], exponentBits: number, counts: number[]): Curve {
  const { group } = choice;
  return { choice, workloads: counts.map((n) => ({ group, operation: 'batch', n, exponentBits })) };
}
