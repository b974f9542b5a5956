// A server that attacks what lies around the algebra: its description, its pace and its errors.

import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { Deadline } from '../src/executors/servers/deadline.js';
import { getServerInfo, groups, secret } from '../src/index.js';
import * as parts from '../src/transport/parts.js';
import { safeGroup } from './support/groups.js';
import { problem, withMocks } from './support/mock.js';
import { call, checks, failure, oracle, range, routes } from './support/oracle.js';

const { p } = safeGroup;
const [bases, exponents] = [range(3, 2), range(3, 5)];
const unchecked = { secret: 'exponent', check: 'none' } as const;

describe("a server's description", () => {
  const value = fc.oneof(
    fc.constantFrom(5e-324, 1e-9, 0.5, 1, 1e12, Number.MAX_VALUE, -1, 0, '1', [1]),
    fc.double(),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const names = 'modulusBits operandBits items bodyBytes workSeconds secondsPerPower'.split(' ');
  const limits = fc.record(Object.fromEntries(names.map((name) => [name, value])));
  const tiny = { workSeconds: 5e-324, secondsPerPower: 5e-324 };

  test.each(checks)('never changes the results, whatever its limits: %o', async (check) => {
    const { mocks, newClient } = await withMocks();
    const cases = fc.tuple(fc.oneof(limits, value), fc.nat(1), fc.constantFrom(...routes));
    const property = fc.asyncProperty(cases, async ([given, server, route]) => {
      mocks[server].info!.limits = given as never;
      expect(await call(newClient(), route, bases, exponents, { ...unchecked, check })).toEqual(
        oracle({ route, modulus: p, bases, exponents }),
      );
    });
    await fc.assert(property, { numRuns: 40, examples: [[[tiny, 0, 'batch']]] });
  });

  test('is read into bounded values or refused, whatever it is', async () => {
    const { first } = await withMocks();
    const text = fc.oneof(fc.jsonValue(), fc.constant('x'.repeat(9000)));
    const described = fc.record({ operator: text, version: text, backend: text, limits });
    const property = fc.asyncProperty(fc.oneof(described, fc.jsonValue()), async (given) => {
      first.info = (given || {}) as never;
      const info = await getServerInfo(first.url).catch((error) => error);
      if (info instanceof Error) return void expect(info).toMatchObject({ code: 'BAD_RESPONSE' });
      const { limits, ...texts } = info;
      for (const each of Object.values<string>(texts)) expect(each.length).toBeLessThan(257);
      for (const each of Object.values<number>(limits)) {
        expect(each >= 1e-9 && each <= Number.MAX_SAFE_INTEGER).toBe(true);
      }
    });
    await fc.assert(property);
  });

  test.each(routes)(
    'could not make results go missing even if a cut lost a part: %s',
    async (route) => {
      const { client, first } = await withMocks();
      first.limit({ items: 1 });
      const { partsOf } = parts;
      vi.spyOn(parts, 'partsOf').mockImplementation(function* (...given) {
        return (yield* partsOf(...given)).slice(0, 2);
      });
      expect((await failure(call(client, route, bases, exponents, unchecked))).message).toMatch(
        'unanswered',
      );
    },
  );
});

describe.each(checks)('with check %o, intercept', (check) => {
  test('cannot pass a sparse array as results', async () => {
    const { client, first } = await withMocks({
      intercept: async ({ server }, send) => (server ? send() : new Array((await send()).length)),
    });
    for (const secret of ['none', 'exponent'] as const) {
      const error = await failure(client.batchExp(bases, exponents, { secret, check }));
      expect([error.code, error.server]).toEqual(['BAD_RESPONSE', first.url]);
    }
  });
});

describe('deadlineMs', () => {
  test('names the server that has not answered, and closes its connection', async () => {
    const { client, second } = await withMocks({ deadlineMs: 2000 });
    const closed = new Promise((resolve) => {
      second.respond = (response) => response.on('close', resolve);
    });
    const error = await failure(client.precompute([3n], 1));
    expect([error.code, error.server]).toEqual(['UNREACHABLE', second.url]);
    await closed;
  });

  /** A client whose deadline passes as the last answer of the first round comes in. */
  async function withLastMomentAnswers() {
    const clock = vi.spyOn(Deadline.prototype, 'isOver', 'get');
    const intercept = (_: unknown, send: () => Promise<bigint[]>) =>
      send().finally(() => clock.mockReturnValue(true));
    return withMocks({ deadlineMs: 60_000, fallback: 'local', intercept });
  }

  test('neither ends the search for a liar, nor turns a failed check into a fallback', async () => {
    const { client, first } = await withLastMomentAnswers();
    first.skipWork();
    const error = await failure(client.batchExp([3n], [5n], { secret: 'exponent' }));
    expect([error.code, error.server]).toEqual(['CHECK_FAILED', first.url]);
  });

  test.each(['its description', 'the masks'])(
    'names a server that sits on %s, and not the one that is last',
    async (stage) => {
      const { client, first, second } = await withMocks({ deadlineMs: 2400 });
      const late = (_: unknown, answer: () => void) => setTimeout(answer, 2000);
      const isForMasks = ({ bases }: { bases: bigint[] }) => `${bases}` === `${p - safeGroup.g}`;
      if (stage === 'the masks')
        first.respond = (_, answer, request) => (isForMasks(request) ? late(_, answer) : answer());
      else first.describe = late;
      second.respond = (_, answer, request) => isForMasks(request) && answer();
      const error = await failure(client.evaluate(secret(3n).pow(5n)));
      expect([error.code, error.server]).toEqual(['UNREACHABLE', first.url]);
    },
  );

  test('names nobody where each has used less than half of it', async () => {
    const { client, first, second } = await withMocks({ deadlineMs: 1500 });
    first.describe = second.describe = (_, answer) => setTimeout(answer, 1000);
    second.respond = () => {};
    const error = await failure(client.batchExp([3n], [5n], unchecked));
    expect([error.code, error.server]).toEqual(['UNREACHABLE', undefined]);
  });
});

test.each([
  { group: groups.modp2048, room: 80 },
  { group: groups.electionGuard2, room: 16 },
])('an error has no room for a share spelt in words: $room characters', async ({ group, room }) => {
  const { client, first } = await withMocks({ group });
  let spelt = '';
  first.respond = (response, _, { exponents: [share] }) => {
    const letters = share.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);
    spelt = letters.replace(/.{12}/g, '$& ');
    problem(response, 400, spelt);
  };
  const { message } = await failure(client.fixedBaseExp(group.g, [5n], unchecked));
  expect(message).toBe(
    `${first.url} did not serve the request (HTTP 400). ${spelt.slice(0, room)}…`,
  );
});
