// Fifty rounds of local and outsourced powers, so that the engine compiles the kernel again.
// server/scripts/old-javascriptcore.mjs bundles it, and defines SERVERS.

import { modPow } from 'bigint-mod-arith';
import { createClient, createLocal, groups } from 'twinexp';

const ROUNDS = 50;
const group = groups.modp2048;
const { p } = group;

// Under emulation a kernel is slower than BigInt, and 'auto' would pass it over. So the clock
// stands still while it chooses.
const clock = performance.now;
performance.now = () => 0;
const local = createLocal({ group });
const client = createClient({ servers: SERVERS, group });
performance.now = clock;

for (let round = 1n; round <= ROUNDS; round++) {
  const bases = [p / (round + 2n), p / (round + 99n)];
  const exponents = bases.map((base) => base % (1n << 128n));
  const expected = bases.map((base, index) => modPow(base, exponents[index], p)).join();
  const outcomes = [];
  for (const each of [local, client]) {
    let arithmetic;
    const onStatistics = (statistics) => ({ arithmetic } = statistics);
    const options = { secret: 'exponent', exponentBits: 128, onStatistics };
    outcomes.push(
      await each.batchExp(bases, exponents, options).then(
        (results) => `${results.join() === expected ? 'right' : 'WRONG'} on ${arithmetic}`,
        (error) => `FAILED: ${error.message}`,
      ),
    );
  }
  console.log(`Round ${round}: alone ${outcomes[0]}, outsourced ${outcomes[1]}`);
}
