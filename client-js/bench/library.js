// What the sections measure. Each copy of this bundle picks a kernel for itself.

export { chooseArithmetic } from '../src/arithmetic/choice.js';
export { inverseVarTime } from '../src/arithmetic/euclid.js';
export * from '../src/index.js';
export { LocalEngine } from '../src/local/engine.js';
