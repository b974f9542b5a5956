// What the sections measure. Each copy of this bundle picks a kernel for itself.

export { drafted } from '../../demo/src/ballots/casting.ts';
export { chVoteBallot } from '../../demo/src/ballots/chvote.ts';
export { swissPostBallot } from '../../demo/src/ballots/swiss-post.ts';
export { chooseArithmetic } from '../src/arithmetic/choice.js';
export { inverseVarTime } from '../src/arithmetic/euclid.js';
export { WasmArithmetic } from '../src/arithmetic/wasm.js';
export * from '../src/index.js';
export { LocalEngine } from '../src/local/engine.js';
