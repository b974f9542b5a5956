import { expect } from '@playwright/test';
import { plural } from '../../src/ui/format';
import { expectAccessible, finish, open, test, through } from '../support/fixtures';

test('a drafted ballot lists every request, in one order for any vote @firefox', async ({
  page,
  relays,
}) => {
  const pair = relays.slice(0, 2);
  await open(page, 'ballot', through(pair));
  const output = page.locator('#ballot-output');
  const cells = page.getByRole('table', { name: 'Requests' }).locator('td');

  /** One server answers late, which changes the order in which things happen. */
  async function requestsFor(option: string, late: number) {
    for (const [index, relay] of pair.entries()) {
      await expect(page.locator(`#server${index + 1}-status`)).toContainText('Ready');
      relay.conduct = index === late ? 'slow' : 'honest';
      relay.seen.length = 0;
    }
    await page.getByLabel(option).check();
    await finish(page, 'Encrypt and verify');
    await expect(output).toContainText(/Every proof holds.*all three ballots are equal/);
    return cells.allTextContents();
  }

  const listed = await requestsFor('A park', 0);
  // The first request is the page's own, for the status line.
  const seen = pair.flatMap((relay, index) =>
    relay.seen
      .slice(1)
      .flatMap(([line, bytes], place) => [
        `Server ${index + 1}, ${place < 2 ? 'before' : 'after'} the vote`,
        line,
        plural(bytes, 'byte'),
      ]),
  );
  expect(listed).toEqual(seen);
  expect(listed).toHaveLength(2 * 3 * 3);
  expect(await requestsFor('A tram line', 1)).toEqual(listed);

  await expect(output).toContainText(
    /Plain BigInt.*Browser alone.*With 2 servers.*Before the vote/,
  );
  await expect(output).toContainText("no base but the generator g and the election's public key.");
  await expect(page.getByRole('table', { name: 'Ciphertexts' }).locator('summary')).toHaveCount(8);
  await expectAccessible(page);
});

test('with one server nothing is sent, and no gain is claimed', async ({ page }) => {
  await open(page, 'ballot', { server2: '' });
  await finish(page, 'Encrypt and verify');
  await expect(page.locator('#ballot-output')).toContainText(
    /No gain.*Every proof holds.*sawNothing/,
  );
});
