// The page's bytes, requests and round trips, against what relays count on the wire.

import { expect, type Page } from '@playwright/test';
import { formatTime, plural } from '../../src/ui/format';
import { Counter, type Traffic, total } from '../support/counter';
import { finish, open, SMALL, SMALL_BALLOT, test, through } from '../support/fixtures';
import type { Relay } from '../support/relay';

/** Before the run of a list, one client warms up under its protocol, and one unblinded. */
const WARM_UPS = 2;

async function count(page: Page, relays: Relay[], settings: Record<string, string>) {
  const counter = new Counter(relays.length, settings.work === 'powers' ? WARM_UPS : 0);
  for (const relay of relays) relay.counter = counter;
  await open(page, 'measure', { ...settings, ...through(relays) });
  await finish(page, 'Run');
  return counter.trips;
}

async function expectShown(
  page: Page,
  { roundTrips, requests, sent, received }: Traffic,
  when = '',
) {
  const row = page.locator('.columns', { hasText: `Traffic${when}` });
  const figures = (title: string) => row.locator('.card', { hasText: title }).locator('dd');
  expect(await figures('Traffic').allTextContents()).toEqual([
    `${roundTrips}`,
    `${requests}`,
    plural(sent, 'byte'),
    plural(received, 'byte'),
  ]);
  // At 10 Mbit/s, and 50 ms a round trip.
  const addedMs = (8 * (sent + received)) / 10_000 + 50 * roundTrips;
  expect(await figures('Mobile link').nth(1).textContent()).toBe(formatTime(addedMs));
}

for (const [roundTrips, settings] of [
  [1, { operation: 'fixedBase', check: 'none' }],
  [2, { operation: 'batch', secret: 'both', check: 'verify' }],
  [6, { operation: 'product', check: 'challenges', c: '21' }],
] as const) {
  test(`a list: ${Object.values(settings).join(', ')}`, async ({ page, relays }) => {
    const trips = await count(page, relays.slice(0, 2), { ...SMALL, n: '3', ...settings });
    const run = total(trips);
    expect(run.roundTrips).toBe(roundTrips);
    await expectShown(page, run);
  });
}

for (const [servers, after, settings] of [
  [3, 1, { work: 'swissPost', check: 'verify' }],
  [2, 2, { work: 'swissPost', check: 'challenges', c: '4' }],
  [2, 1, { work: 'chVote', check: 'none' }],
] as const) {
  test(`a ballot: ${Object.values(settings).join(', ')}`, async ({ page, relays }) => {
    const trips = await count(page, relays.slice(0, servers), { ...SMALL_BALLOT, ...settings });
    await expectShown(page, total(trips.slice(0, -after)), ' before the vote');
    await expectShown(page, total(trips.slice(-after)), ' after the vote');
  });
}
