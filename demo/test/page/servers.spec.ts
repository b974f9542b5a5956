// Every measurement against a server 2 that really lies, hangs or dies.

import { expect, type Page } from '@playwright/test';
import {
  button,
  ended,
  expectFailure,
  field,
  finish,
  open,
  SMALL,
  SMALL_BALLOT,
  test,
  through,
} from '../support/fixtures';

const PANELS: { screen: string; panel: string; start: string; settings: object }[] = [
  { screen: 'measure', panel: 'measure', start: 'Run', settings: SMALL },
  { screen: 'measure', panel: 'measure', start: 'Run', settings: SMALL_BALLOT },
  { screen: 'sweep', panel: 'sweep', start: 'Start sweep', settings: SMALL },
  { screen: 'inspect', panel: 'trials', start: 'Count the catches', settings: { cheat: 'on' } },
];

const status = (page: Page, server: number) => page.locator(`#server${server}-status`);

for (const { screen, panel, start, settings } of PANELS) {
  test(`${panel}${settings === SMALL_BALLOT ? ' a ballot' : ''}: a server that lies, hangs and dies`, async ({
    page,
    relay,
  }) => {
    const [form, output] = [page.locator(`#${panel}-form`), page.locator(`#${panel}-output`)];
    await open(page, screen, { ...settings, server2: relay.url });

    relay.conduct = 'lies';
    await finish(page, start);
    await expectFailure(page, `Server 2 (${relay.url}) gave a wrong answer`);
    await expect(output).toBeEmpty();
    await expect(status(page, 1)).toContainText('Ready');
    await expect(status(page, 2)).toHaveText('This server gave a wrong answer');

    // The count redoes every request, so no lie gets past it.
    if (screen !== 'inspect') {
      await field(page, 'check').selectOption('none');
      await finish(page, start);
      await expectFailure(page, 'A wrong result was accepted');
      await expect(output).toBeEmpty();
      await expect(status(page, 2)).toHaveText('This server or another gave a wrong answer');
    }

    relay.conduct = 'hangs';
    await button(page, start).click();
    await expect(form.getByRole('status')).toContainText('Server 2 has not finished its answer');
    await button(page, 'Cancel').click();
    await expect(form.getByRole('status')).toHaveText('Cancelled.');

    relay.conduct = 'dies';
    await finish(page, start);
    await expectFailure(page, `Server 2 (${relay.url}) did not answer`, 'server2');
    await expect(output).toBeEmpty();
    await expect(status(page, 2)).toHaveText('This server did not answer');
  });
}

test('a failure is withdrawn once the server is back', async ({ page, relay }) => {
  relay.conduct = 'dead';
  await open(page, 'measure', { ...SMALL, server2: relay.url });
  await finish(page, 'Run');
  await expectFailure(page, /Server 2 .* did not answer/, 'server2');
  relay.conduct = 'honest';
  await expect(status(page, 2)).toContainText('Ready');
  await expect(page.getByRole('alert').or(page.locator('[aria-invalid]'))).toHaveCount(0);

  // Only a run can show that a refusal has ended. One on another screen will do.
  relay.conduct = 'refuses';
  await finish(page, 'Run');
  await expectFailure(page, /Server 2 .* refused the request.*HTTP 403/);
  relay.conduct = 'honest';
  await page.getByRole('link', { name: 'See it work' }).click();
  await finish(page, 'Send one power');
  await page.getByRole('link', { name: 'Measure' }).click();
  await expect(status(page, 2)).toContainText('Ready');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('two addresses of one operator are named', async ({ page, relays }) => {
  relays[2].info = {};
  await open(page, 'measure', { ...SMALL, ...through([relays[0], relays[2]]) });
  await finish(page, 'Run');
  await expectFailure(page, 'lead to the same operator', 'server1', 'server2');
});

test('a lie withdraws the finished points, and an outage leaves them marked', async ({
  page,
  relay,
}) => {
  await open(page, 'sweep', { ...SMALL, check: 'none', server2: relay.url });
  Object.assign(relay, { conduct: 'lies', leastExponents: 4 });
  await finish(page, 'Start sweep');
  await expectFailure(page, 'A wrong result was accepted');
  await expect(page.locator('#sweep-output')).toBeEmpty();

  relay.conduct = 'dies';
  await button(page, 'Start sweep').click();
  await ended(page, 'Start sweep');
  await expectFailure(page, 'did not answer', 'server2');
  await expect(page.getByText('The run stopped early')).toBeVisible();
  await expect(page.locator('#sweep-output')).toContainText('equal at the 2 points shown');
});

test('a real lie does not pass for the simulated one', async ({ page, relays }) => {
  await open(page, 'inspect', { ...SMALL, cheat: 'on', ...through(relays.slice(0, 2)) });
  for (const [liar, check] of [
    [1, 'none'],
    [2, 'verify'],
  ] as const) {
    for (const [index, relay] of relays.entries())
      relay.conduct = index + 1 === liar ? 'lies' : 'honest';
    await field(page, 'check').selectOption(check);
    await finish(page, 'Send one power');
    await expect(page.locator('#inspect-output')).toContainText(
      new RegExp(`Server ${liar} really lied.*Server 2 lied, as simulated`),
    );
    await expect(status(page, liar)).toHaveText('This server gave a wrong answer');
  }

  // It is honest at first, and lies only among challenges.
  await open(page, 'inspect', { cheat: 'on', server2: relays[1].url });
  relays[1].leastExponents = 2;
  await finish(page, 'Count the catches');
  await expectFailure(page, /Server 2 .* That lie was not simulated/);
  await expect(page.locator('#trials-output')).toBeEmpty();
});

test('with both servers down, neither is shown as ready @firefox', async ({ page, relays }) => {
  const pair = relays.slice(0, 2);
  await open(page, 'measure', { ...SMALL, ...through(pair) });
  // They go down before a run, and then in the middle of one.
  for (const conduct of ['dead', 'dies'] as const) {
    for (const relay of pair) relay.conduct = 'honest';
    await finish(page, 'Run');
    for (const server of [1, 2]) await expect(status(page, server)).toContainText('Ready');
    for (const relay of pair) relay.conduct = conduct;
    await finish(page, 'Run');
    await expect(page.getByRole('alert')).toContainText('did not answer');
    for (const server of [1, 2]) await expect(status(page, server)).toContainText('did not answer');
  }
});

test('a server that answers 503, or stops halfway through a body, is named while it does @firefox', async ({
  page,
  relay,
}) => {
  await open(page, 'measure', { ...SMALL, server2: relay.url });
  const word = page.locator('#measure-form').getByRole('status');
  relay.conduct = 'stalls';
  await button(page, 'Run').click();
  await expect(word).toContainText('Server 2 has not finished its answer');
  await button(page, 'Cancel').click();

  relay.conduct = 'busy';
  await button(page, 'Run').click();
  await expect(word).toContainText('Server 2 is busy or broken (HTTP 503)');
  relay.conduct = 'honest';
  await ended(page, 'Run');
  await expect(page.locator('.headline')).toBeVisible();
  await expect(word).not.toContainText('503');
});
