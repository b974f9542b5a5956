import { Failure } from '../failure';
import { describeCheck } from '../protocol';
import { serverName } from '../servers/servers';
import { readProtocol } from '../settings/read';
import { byId, element } from '../ui/dom';
import { plural } from '../ui/format';
import { setUpPanel } from '../ui/panel';
import { card, note, number, paragraph, table } from '../ui/widgets';
import { waitResult } from '../wait/result';
import type { Cast } from './cast';

export function setUpBallot(): void {
  const options = [...byId('ballot-form').querySelectorAll('input')].map(({ value }) => value);
  setUpPanel('ballot', async (run) => {
    if (!isSecureContext) {
      throw new Failure(
        'The proofs need SHA-256, which browsers offer only over HTTPS or on localhost.',
      );
    }
    const votes = options.map((option) => (option === run.settings('vote') ? 1 : 0));
    const { check } = readProtocol(run.settings, 'exponent');
    const servers = await run.servers();
    await run.compute('castBallot', { votes, check, servers }, (cast) => {
      const subject = `one ballot with its proofs, ${describeCheck(check)}`;
      const agreement = 'Every proof holds, and all three ballots are equal';
      const { summary, content } = waitResult({ races: [cast.times] }, servers, subject, agreement);
      return { summary, content: [...content, ballotCard(cast, options), requestsCard(cast)] };
    });
  });
}

function ballotCard({ ballot }: Cast, options: string[]): HTMLElement {
  const rows = ballot.selections.map(({ alpha, beta }, i) => [
    options[i],
    number(alpha),
    number(beta),
  ]);
  return card('The encrypted ballot', table('Ciphertexts', ['Option', 'α', 'β'], rows));
}

function requestsCard({ requests, seen }: Cast): HTMLElement {
  const title = 'What the servers saw';
  if (requests.length === 0) {
    return card(title, paragraph('Nothing. One server cannot speed up powers of two fixed bases.'));
  }
  const rows = requests.map(({ server, stage, line, bytesSent }) => [
    `${serverName(server)}, ${stage} the vote`,
    element('code', {}, line),
    plural(bytesSent, 'byte'),
  ]);
  return card(
    title,
    paragraph(
      `They got ${plural(seen.shares, 'random share')} of exponents, and no base but ` +
        `${[...seen.bases].join(' and ')}. Choose another option and encrypt again: all of this ` +
        'stays the same.',
    ),
    table('Requests', ['To', 'Request', 'Sent'], rows),
    note(
      "This is every request of the voter's client, server by server. The browser adds CORS " +
        'preflights, which a page cannot list.',
    ),
  );
}
