// The voting page's life cycle on Safari's engine. Its driver can only evaluate expressions.

import { expect } from '@playwright/test';
import { launchWebKit } from '../../../.scripts/webkit.mjs';
import { expectVote, SEALED, STORED_BALLOT } from '../support/ballot';
import { addressOf, test, through } from '../support/fixtures';

test('a voter goes back, seals, reloads, and votes again past a liar and an outage', async ({
  relays,
}) => {
  // Under the locale C.UTF-8 it gives its language as “C”, which the chart library refuses.
  const browser = await launchWebKit({ LC_ALL: 'C' });
  try {
    const tab = await browser.newPage();
    const shows = (text: string) =>
      expect.poll(() => tab.evaluate('document.body.innerText')).toContain(text);
    async function click(...selectors: string[]) {
      for (const each of selectors) await tab.evaluate(`document.querySelector('${each}').click()`);
    }
    async function expectSealed(place: number) {
      await shows(SEALED);
      return expectVote(await tab.evaluate(STORED_BALLOT), place);
    }
    const [review, park] = ['#ballot-form button', '[value="A park"]'];
    const address = addressOf('ballot', { ...through(relays.slice(0, 3)), shares: '2' });

    await tab.goto(address);
    await shows('Drafted with servers');
    await click('[value="A library"]', review, '#go-back', park, review, '#seal', '#seal');
    const first = await expectSealed(1);

    await tab.goto('about:blank');
    await tab.goto(address);
    expect(await expectSealed(1)).toEqual(first);

    relays[1].conduct = 'lies';
    await click('#another-ballot', park, review, '#seal');
    const second = await expectSealed(1);
    expect(second.filter((number) => first.includes(number))).toEqual([]);
    await shows('gave a wrong answer');
    await shows('Drafted with servers');

    relays[0].stop();
    await click('#another-ballot', '[value="A tram line"]', review, '#seal');
    await expectSealed(3);
    await shows('Drafted in the browser alone');
    await tab.close();
  } finally {
    await browser.close();
  }
});
