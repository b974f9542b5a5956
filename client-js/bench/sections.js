// Runs in the page, or in Node, and gives each section the same subjects.

import { withoutFusedKernel } from '../test/support/refusal.js';
import { checks } from './checks.js';
import { costs } from './costs.js';
import { local } from './local.js';
import { secrets } from './secrets.js';
import { shapes } from './shapes.js';

export async function run(section, settings) {
  const load = (code, name) => new Function(`${code}; return ${name};`)();
  const subjectOf = (arithmetic) => {
    const library = load(settings.library, 'library');
    return { library, arithmetic, name: new library.LocalEngine(3n, arithmetic).arithmetic };
  };
  const [best, plain] = [subjectOf('auto'), withoutFusedKernel(() => subjectOf('auto'))];
  const subjects = [subjectOf('bigint'), ...(best.name === plain.name ? [] : [best]), plain];
  const baseline = settings.baseline && load(settings.baseline, 'twinexp');
  const isWanted = (name) => new RegExp(settings.rows).test(name);

  const measure = { local, shapes, costs, checks, secrets }[section];
  const rows = measure(subjects, { ...settings, isWanted, baseline });
  const print = (row) => console.log(`| ${row.join(' | ')} |`);
  const { value: head } = await rows.next();
  print(head);
  print(head.map(() => '---'));
  for await (const row of rows) print(row);
}
