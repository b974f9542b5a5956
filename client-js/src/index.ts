export { createLocal } from './client.js';
export { createClient, getServerInfo } from './connect.js';
export {
  fromBase64,
  fromBytes,
  fromDecimal,
  fromHex,
  toBase64,
  toBytes,
  toDecimal,
  toHex,
} from './core/codecs.js';
export { type ErrorCode, TwinexpError } from './core/errors.js';
export { randomBelow } from './core/random.js';
export type * from './core/types.js';
export { later, nonce, secret, visible } from './formulas/formula.js';
export { groups, type NamedGroup } from './groups/named.js';
export { canVerify, defineGroup, type GroupOptions, isMember } from './groups/validation.js';
export { modPow } from './local/mod-pow.js';
