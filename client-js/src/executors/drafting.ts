// Where a draft's two jobs run. The way of the late one is settled before the vote, from its shape,
// so that the voter does not wait for the cost model and the choice cannot show the vote.

import { formulasOf, type Product } from '../core/job.js';
import { secureRandom } from '../core/random.js';
import { resumable } from '../core/steps.js';
import {
  correctEarly,
  isCheap,
  type LateMasks,
  maskLate,
  type Phases,
} from '../protocols/ahead.js';
import { drawMasks, exposedBases, type MaskGroup, pairUp } from '../protocols/masks.js';
import type { Call } from './call.js';
import { standInForLate } from './costs/rehearsal.js';
import type { CompletionPlan, DraftRequest } from './executor.js';
import { computeHere } from './here.js';
import { type Choice, pickWay, type Resources } from './pick.js';
import { maskGroupFor } from './scheme.js';
import { greetServers, runJob } from './servers/rounds.js';
import { ServerCall } from './servers/server-call.js';
import type { ServerList } from './servers/server-list.js';

/** A device that would take longer over the late terms leaves them to its servers, guesses or not. */
const MOST_ANTICIPATED_MS = 3000;

interface EarlyResults {
  readonly early: bigint[];
  readonly masks?: LateMasks;
}

export async function planCompletion(
  phases: Phases,
  request: DraftRequest,
  { list, ...means }: Omit<Resources, 'servers'> & { readonly list: ServerList },
  call: Call,
): Promise<CompletionPlan> {
  const { calculator } = call;
  const lateMs = resumable(calculator.estimate(phases.late));
  const mayBeSent =
    !isCheap(phases.late, calculator.modulus) &&
    !(request.anticipate && (await call.run('blindingMs', lateMs())) <= MOST_ANTICIPATED_MS);

  const localMs = () => calculator.estimate([...phases.early, ...phases.late]);
  const drafted = await ServerCall.perform(list, call, { localMs }, async (servers) => {
    const resources = { ...means, servers };
    const pickLate = () => pickForLate(phases.late, request, resources);
    const first = mayBeSent ? await pickLate() : {};
    const results = await computeEarly(phases, request, resources, first.way !== undefined);
    // The draft's own round has told the client more about the link.
    return (
      results && { ...results, ...(first.way ? await pickLate() : first), history: servers.history }
    );
  });
  if (!drafted) {
    const early = await computeHere(phases.early, call);
    return { early, isAnticipated: request.anticipate, complete: computeHere };
  }

  const { early, masks, way, forecast, history } = drafted;
  if (forecast) call.statistics.forecast = forecast;
  if (way) await call.run('blindingMs', lateMs());

  async function complete(late: readonly Product[], completion: Call): Promise<bigint[]> {
    if (forecast) completion.statistics.forecast = forecast;
    const products = masks
      ? await completion.run('blindingMs', maskLate(late, masks, completion.calculator))
      : late;
    const results =
      way &&
      (await ServerCall.perform(list, completion, { localMs: lateMs, draft: history }, (servers) =>
        runJob(formulasOf(products), way, [], servers),
      ));
    return results ?? computeHere(products, completion);
  }
  return { early, isAnticipated: request.anticipate && !way && !masks, complete };
}

/** Late terms with a secret base that cannot be masked stay here. */
async function pickForLate(
  late: readonly Product[],
  request: DraftRequest,
  resources: Resources,
): Promise<Choice> {
  const { call } = resources.servers;
  const group = maskGroupFor(resources.scheme, request);
  const job = await call.run('blindingMs', standInForLate(late, group, call.calculator));
  return exposedBases(job.products).length > 0 ? {} : pickWay(job, request, resources, 'later');
}

/** The early terms. If the late ones will be sent, also a fresh mask for each of their secret bases. */
async function computeEarly(
  phases: Phases,
  request: DraftRequest,
  resources: Resources,
  willSendLate: boolean,
): Promise<EarlyResults | undefined> {
  const { scheme, masks: store, servers } = resources;
  const { call } = servers;

  async function compute(products: readonly Product[]): Promise<bigint[] | undefined> {
    const job = formulasOf(products);
    const { way, forecast } = await pickWay(job, request, resources);
    if (forecast) call.statistics.forecast = forecast;
    if (way) return store.runWithMasks(job, way, servers);
    // A completion takes one round trip only if its draft has opened the connections.
    return !willSendLate || (await greetServers(servers)) ? computeHere(products, call) : undefined;
  }

  const count = willSendLate ? exposedBases(phases.late).length : 0;
  if (count === 0) {
    const early = await compute(phases.early);
    return early && { early };
  }

  const group = scheme.maskGroup as MaskGroup;
  const { logarithms, job } = await call.run('blindingMs', drawMasks(count, group, secureRandom()));
  const corrected = await call.run(
    'blindingMs',
    correctEarly(phases, { group, masks: logarithms }),
  );
  let [early, values]: (bigint[] | undefined)[] = [];
  if (request.check === 'verify' && scheme.wayForMasks) {
    // A verified job can make the masks too, which saves their round.
    early = await compute([...corrected, ...job.products]);
    values = early?.splice(corrected.length);
  } else {
    values = await store.valuesOf(job, servers);
    early = values && (await compute(corrected));
  }
  if (!early || !values) return undefined;
  return {
    early,
    masks: { group, masks: await call.run('checkingMs', pairUp(logarithms, values)) },
  };
}
