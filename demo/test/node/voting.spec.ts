import { expect, test } from '@playwright/test';
import { groups, modPow } from 'twinexp';
import { type Stage, Voting } from '../../src/ballot/voting';
import { urls } from '../support/services';

const group = groups.modp1024;
const election = { ...group, publicKey: modPow(group.g, 77n, group.p), context: 1n, limit: 1 };

function newVoting(onStage: (stage: Stage) => void) {
  const connection = { servers: urls().servers };
  const unheard = { onComputed() {}, onServerFault() {} };
  return new Voting({ election, options: 2, connection, onStage, ...unheard });
}

test('the blank ballot is the first guess, and each tick reaches the draft', async () => {
  const stages: Stage[] = [];
  const voting = newVoting((stage) => stages.push(stage));
  const ticks: number[][] = [];
  const tick = voting.tick.bind(voting);
  voting.tick = (votes) => {
    ticks.push(votes);
    tick(votes);
  };
  voting.open();
  expect(ticks).toEqual([[0, 0]]);

  // A guess gives no result, so only the draft's refusal of one shows that it arrived.
  voting.tick([2 as never, 0]);
  await expect
    .poll(() => stages.at(-1))
    .toMatchObject({ name: 'failed', error: { code: 'INVALID_INPUT' } });
  voting.close();
});

test('a step out of turn does nothing, and a ballot that was given up is never shown', async () => {
  const stages: Stage['name'][] = [];
  const voting = newVoting(({ name }) => stages.push(name));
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
