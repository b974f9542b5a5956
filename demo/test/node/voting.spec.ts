import { expect, test } from '@playwright/test';
import { groups, modPow } from 'twinexp';
import { type Stage, Voting } from '../../src/ballot/voting';
import { urls } from '../support/services';

const group = groups.modp1024;
const election = { ...group, publicKey: modPow(group.g, 77n, group.p), context: 1n, limit: 1 };

test('a step out of turn does nothing, and a ballot that was given up is never shown', async () => {
  const stages: Stage['name'][] = [];
  const voting = new Voting({
    election,
    options: 2,
    connection: { servers: urls().servers },
    onStage: ({ name }) => stages.push(name),
    onComputed() {},
    onServerFault() {},
  });
  voting.open();
  voting.review();
  voting.tick([1, 1]);
  voting.review();
  await voting.seal();
  expect(stages.splice(0)).toEqual(['choosing']);

  voting.tick([1, 0]);
  voting.review();
  const givenUp = voting.seal();
  voting.open();
  await givenUp;
  expect(stages.splice(0)).toEqual(['reviewing', 'sealing', 'choosing']);

  voting.tick([0, 1]);
  voting.review();
  // If this overvote counted, the proofs would fail.
  voting.tick([1, 1]);
  await Promise.all([voting.seal(), voting.seal(), voting.goBack()]);
  await voting.seal();
  expect(stages).toEqual(['reviewing', 'sealing', 'verifying', 'sealed']);
});
