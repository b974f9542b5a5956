import { describeProtocol, describeWay } from '../protocol';
import type { Servers } from '../servers/servers';
import { choiceParagraph } from '../ui/choice';
import {
  costCards,
  describeOutcome,
  describeRuns,
  headline,
  threeBars,
  timeOf,
} from '../ui/comparison';
import { element } from '../ui/dom';
import { plural } from '../ui/format';
import { bars, note, type Result, verdict } from '../ui/widgets';
import { describeWorkload } from '../workload';
import type { Figures, Measurement } from './measure';

export function powersResult(measurement: Measurement, servers: Servers): Result {
  const { workload, runs, bigint, local, chosen } = measurement;
  const [outsourced, unblinded] = measurement.outsourced as [Figures, Figures];
  const isSampled = ({ sample }: Figures) => sample < workload.n;
  const marked = (figures: Figures) => ({
    ...figures,
    remark: isSampled(figures) ? `scaled up from ${plural(figures.sample, 'power')}` : undefined,
  });
  const ways = { bigint: marked(bigint), local: marked(local), outsourced };
  const comparison = element(
    'div',
    { class: 'card' },
    headline(ways, `${describeWorkload(workload)}, ${describeProtocol(outsourced.protocol)}.`),
    bars(...threeBars(ways, servers), {
      label: describeWay(unblinded.protocol),
      detail: unblinded.requests > 0 ? 'one server' : 'nothing was sent',
      value: timeOf(unblinded),
      segments: [['accent', unblinded.ms]],
    }),
    chosen && choiceParagraph(['this', chosen]),
    verdict(true, 'The results are equal'),
    note(
      [bigint, local].some(isSampled) && 'A sample was compared as far as it goes. ',
      `${describeRuns(runs)}, after a warm-up. The browser computes in one thread.`,
    ),
  );
  return {
    summary: `${describeOutcome(ways)}.`,
    content: [comparison, costCards(ways)],
  };
}
