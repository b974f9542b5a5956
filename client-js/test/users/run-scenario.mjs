// Usage, in Node, Bun or Deno: run-scenario.mjs name options-as-JSON

import { argv } from 'node:process';
import { scenarios } from './scenarios.mjs';

const [name, options] = argv.slice(2);
console.log(JSON.stringify(await scenarios[name](JSON.parse(options))));
