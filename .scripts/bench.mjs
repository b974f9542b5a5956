// `npm run bench -- [--full] [back end…] [section…]`: prints the figures of docs/benchmarks.md.

import { main, run } from './processes.mjs';
import { build } from './steps.mjs';
import { Advice } from './system.mjs';

const BACKENDS = ['ifma', 'fma', 'gmp'];
const ENGINE_SECTIONS = [
  'kernel',
  'http',
  'start',
  'scaling',
  'grid',
  'tables',
  'shuffle',
  'elections',
  'capacity',
  'estimates',
];
const CLIENT_SECTIONS = ['local', 'shapes', 'costs', 'checks', 'secrets'];
const SECTIONS = [...ENGINE_SECTIONS, 'load', 'ballots', 'browser', ...CLIENT_SECTIONS];

await main(async () => {
  const args = process.argv.slice(2);
  const full = args.filter((arg) => arg === '--full');
  const backends = args.filter((arg) => BACKENDS.includes(arg));
  const named = args.filter((arg) => arg !== '--full' && !BACKENDS.includes(arg));
  const unknown = named.find((name) => !SECTIONS.includes(name));
  if (unknown) {
    throw new Advice(`${unknown} is none of: ${['--full', ...BACKENDS, ...SECTIONS].join(', ')}.`);
  }
  const chosen = named.length > 0 ? named : SECTIONS;
  await build();

  const engine = chosen.filter((name) => ENGINE_SECTIONS.includes(name));
  if (engine.length > 0) {
    await run('sh', ['server/scripts/engine.sh', ...full, ...backends, ...engine]);
  }
  if (chosen.includes('load')) {
    console.log('\n## Load\n');
    await run('sh', ['server/scripts/load.sh']);
  }
  if (chosen.includes('ballots')) {
    console.log('\n## Ballots\n');
    const runs = full.length > 0 ? ['--runs=7'] : [];
    await run(process.execPath, ['demo/bench/ballots/run.mjs', ...runs, ...backends.slice(0, 1)]);
    await run(process.execPath, ['demo/bench/seal/run.mjs', ...runs, ...backends.slice(0, 1)]);
  }
  if (chosen.includes('browser')) {
    console.log('\n## Browser');
    await run(process.execPath, ['demo/bench/run.mjs', ...full]);
  }
  const client = chosen.filter((name) => CLIENT_SECTIONS.includes(name));
  if (client.length > 0) {
    console.log("\n## The client's arithmetic");
    const rounds = full.length > 0 ? ['--rounds=15'] : [];
    await run(process.execPath, ['client-js/bench/run.mjs', ...rounds, ...client]);
  }
});
