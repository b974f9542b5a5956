// The voting page's life cycle, with honest servers and with servers that really fail.

import { expect, type Page } from '@playwright/test';
import { plural } from '../../src/ui/format';
import { expectVote, SEALED, STORED_BALLOT } from '../support/ballot';
import {
  button,
  expectAccessible,
  expectFailure,
  field,
  open,
  test,
  through,
} from '../support/fixtures';
import type { Relay } from '../support/relay';

const timeline = (page: Page) => page.locator('#timeline');
const radio = (page: Page, name: string) => page.getByRole('radio', { name });
const postsTo = ({ seen }: Relay) => seen.filter(([line]) => line.startsWith('POST'));
const drafted = (page: Page, where: string) =>
  expect(page.locator('#draft-detail')).toContainText(`Drafted ${where}`);

async function cast(page: Page, option: string) {
  await radio(page, option).check();
  await button(page, 'Review').click();
  await button(page, 'Seal the ballot').click();
}

async function expectSealed(page: Page, place: number) {
  await expect(page.getByText(SEALED)).toBeVisible();
  return expectVote(await page.evaluate(STORED_BALLOT), place);
}

test('a voter reads, ticks, goes back, seals, reloads and votes again @firefox', async ({
  page,
  relays,
}) => {
  const pair = relays.slice(0, 2);
  await open(page, 'ballot', through(pair));
  await drafted(page, 'with servers');
  const draft = pair.map(postsTo);
  expect(draft.map(({ length }) => length)).toEqual([1, 1]);

  await button(page, 'Review').click();
  await expect(button(page, 'Seal the ballot')).toBeHidden();
  await radio(page, 'A library').check();
  await button(page, 'Review').click();
  await expect(page.locator('#chosen')).toHaveText('A library');
  await expect(page.locator('[data-stages=reviewing]')).toBeFocused();
  // The second click lands on whatever the first has put in that place.
  await button(page, 'Go back').dblclick();
  await expect(radio(page, 'A library')).toBeChecked();
  await radio(page, 'A park').check();
  await button(page, 'Review').click();
  await button(page, 'Seal the ballot').dblclick();
  const first = await expectSealed(page, 1);

  await expect(timeline(page).locator('[data-kind=voter]')).toContainText([
    'opened',
    'ticked',
    'review',
    'went back',
    'ticked',
    'review',
    'sealed',
  ]);
  await expect(timeline(page).locator('[data-kind=voter]')).toHaveCount(7);
  await expect(page.locator('#seal-time')).toHaveText(/^[\d.]+\sm?s$/);
  // Neither a tick nor the seal has sent anything, and the page lists what the relays saw.
  expect(pair.map(postsTo)).toEqual(draft);
  for (const [index, [[line, bytes] = []]] of draft.entries()) {
    const requests = timeline(page).locator('li', { hasText: `To Server ${index + 1}` });
    await expect(requests).toHaveText([
      /^[\d.]+\ssTo .*GET \/api\/v1\/info HTTP 200/,
      new RegExp(`^[\\d.]+\\ssTo .*${line}, ${plural(bytes!, 'byte')} HTTP 200`),
    ]);
  }
  await expect(page.locator('#booth :checked')).toHaveCount(0);
  await expectAccessible(page);

  await page.reload();
  expect(await expectSealed(page, 1)).toEqual(first);
  expect(pair.map(postsTo)).toEqual(draft);

  await button(page, 'Cast another ballot').click();
  await cast(page, 'A park');
  const second = await expectSealed(page, 1);
  expect(second.filter((number) => first.includes(number))).toEqual([]);
  expect(pair.map(postsTo)).toEqual(draft.map((posts) => [...posts, ...posts]));
});

test('nothing is drafted before the ballot opens, and a reload forgets the choice', async ({
  page,
  relay,
}) => {
  await open(page, 'measure', { server2: relay.url });
  await expect(page.locator('#server2-status')).toContainText('Ready');
  expect(postsTo(relay)).toEqual([]);
  await page.getByRole('link', { name: 'Cast a ballot' }).click();
  await radio(page, 'A park').check();
  await button(page, 'Review').click();
  const kept = () => JSON.stringify([location.href, { ...sessionStorage }, { ...localStorage }]);
  expect(await page.evaluate(kept)).not.toMatch(/park|vote|ballot":/);
  await page.reload();
  await expect(button(page, 'Review')).toBeVisible();
  await expect(page.locator('#booth :checked')).toHaveCount(0);

  // A bad address is named, and the tick outlasts the change of servers.
  await radio(page, 'A tram line').check();
  await field(page, 'server2').fill('nowhere');
  await field(page, 'server2').blur();
  await expectFailure(page, 'Server 2 needs a full address', 'server2');
  await field(page, 'server2').fill('');
  await field(page, 'server2').blur();
  await drafted(page, 'in the browser alone.');
  await button(page, 'Review').click();
  await button(page, 'Seal the ballot').click();
  await expectSealed(page, 3);
});

for (const [conduct, words] of [
  ['dead', 'did not answer'],
  ['refuses', 'refused the request'],
  ['lies', 'gave a wrong answer'],
] as const) {
  test(`a spare drafts in place of a server that ${words}`, async ({ page, relays }) => {
    relays[1].conduct = conduct;
    await open(page, 'ballot', { ...through(relays.slice(0, 3)), shares: '2' });
    await cast(page, 'A swimming pool');
    await expectSealed(page, 2);
    await drafted(page, 'with servers');
    await expect(timeline(page)).toContainText(new RegExp(`Server 2 \\S+ ${words}.*To Server 3`));
    if (conduct !== 'lies') return;

    // The liar gets no second ballot, and with the spare gone too, the page drafts alone.
    const { length } = postsTo(relays[1]);
    relays[2].stop();
    await button(page, 'Cast another ballot').click();
    await cast(page, 'A library');
    await expectSealed(page, 0);
    await drafted(page, 'in the browser alone, since too few servers');
    expect(postsTo(relays[1])).toHaveLength(length);
  });
}

test('a voter who seals while a server hangs gets a ballot all the same', async ({
  page,
  relay,
}) => {
  relay.conduct = 'hangs';
  await open(page, 'ballot', { server2: relay.url });
  await cast(page, 'A library');
  await expectSealed(page, 0);
  await expect(timeline(page)).toContainText(/You sealed.*did not answer.*Drafted in the browser/);
  // The wait that is shown includes the rest of the draft.
  const moments = await timeline(page)
    .locator('li', { hasText: /You sealed|encrypted and proved/ })
    .allTextContents();
  const [sealed, proved] = moments.map(Number.parseFloat);
  const wait = await page.locator('#seal-time').textContent();
  expect(Number.parseFloat(wait!)).toBeCloseTo(proved! - sealed!, 0);
});
