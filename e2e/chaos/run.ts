import { setTimeout as sleep } from "node:timers/promises";
import { check, type Violation, type Window } from "./checker";
import { type Cluster, startCluster } from "./cluster";
import { Saboteur } from "./faults";
import { History } from "./history";
import { type Options, planSteps } from "./plan";
import { AUTO_DISABLE_AFTER, type FlakyEndpoint, RETRY_DELAYS, startFlakyEndpoint } from "./receivers";
import { watchStalls } from "./stalls";
import { type Accepted, publishStep, SUBSCRIPTIONS } from "./traffic";
import { Withdrawals } from "./withdrawals";

export interface Report {
  accepted: number;
  requests: number;
  succeeded: number;
  failed: number;
  canceled: number;
  cancels: number;
  erasures: number;
  excusedRepeats: number;
  violations: Violation[];
}

/** Publishes through the planned faults, lets the cluster finish, and checks the outcome. */
export async function runChaos(options: Options, say: (progress: string) => void = () => {}): Promise<Report> {
  const cluster = await startCluster();
  const endpoints: FlakyEndpoint[] = [];
  const { stalls, stopWatching } = watchStalls();
  try {
    for (const index of SUBSCRIPTIONS.keys())
      endpoints.push(await startFlakyEndpoint(cluster.api, options.seed, index));
    const history = new History(cluster.pool);
    const saboteur = new Saboteur(
      cluster,
      endpoints.map(({ id }) => id),
    );
    const withdrawals = new Withdrawals(cluster, options.seed);
    const accepted = new Map<string, Accepted>();

    async function play(): Promise<void> {
      for (const step of planSteps(options)) {
        const { fault } = step;
        say(`${accepted.size} accepted; ${fault?.kind ?? "no fault"}`);
        const striking = fault && sleep(fault.afterMs).then(() => saboteur.strike(fault));
        await Promise.all([publishStep(cluster.api, step, accepted), striking]);
        await history.observe();
      }
      say(`${accepted.size} accepted; waiting for the queue to drain`);
      await saboteur.finish();
      await history.drained();
    }
    await Promise.all([withdrawals.during(play()), options.plantLoss && history.plantLoss()]);
    await Promise.all(cluster.members.map((member) => member.stop("SIGTERM")));
    return await judge({ cluster, history, saboteur, withdrawals, stalls, endpoints, accepted });
  } finally {
    stopWatching();
    await cluster.close();
    await Promise.all(endpoints.map(({ close }) => close()));
  }
}

interface Aftermath {
  cluster: Cluster;
  history: History;
  saboteur: Saboteur;
  withdrawals: Withdrawals;
  stalls: Window[];
  endpoints: FlakyEndpoint[];
  accepted: Map<string, Accepted>;
}

async function judge(aftermath: Aftermath): Promise<Report> {
  const { cluster, history, saboteur, withdrawals, stalls, endpoints, accepted } = aftermath;
  const { cancels, erasures } = withdrawals;
  const passedOneBy = ({ type, deliveryCount }: Accepted): boolean =>
    deliveryCount < endpoints.filter(({ eventTypes }) => eventTypes.includes(type)).length;
  const report: Report = {
    accepted: accepted.size,
    requests: 0,
    succeeded: await history.count("finished_delivery WHERE status = 'succeeded'"),
    failed: await history.count("finished_delivery WHERE status = 'failed'"),
    canceled: await history.count("finished_delivery WHERE status = 'canceled'"),
    cancels: cancels.size,
    erasures: erasures.size,
    excusedRepeats: 0,
    violations: cluster.members.flatMap(({ complaints }) => complaints.map((detail) => ({ kind: "process", detail }))),
  };
  for (const { id, eventTypes, arrivals } of endpoints) {
    const owed = [...accepted].filter(([, { type }]) => eventTypes.includes(type));
    const missed = saboteur.paused.has(id) ? owed.filter(([, event]) => passedOneBy(event)) : [];
    const verdict = check({
      owed: new Map(owed.map(([eventId, { n }]) => [eventId, n])),
      missed: new Set(missed.map(([eventId]) => eventId)),
      arrivals,
      deliveries: await history.deliveriesOf(id),
      cancels,
      erasures,
      windows: saboteur.windowsOf(id),
      standstills: [...saboteur.freezesOf(id), ...stalls],
      disabledAt: await history.autoDisablingsOf(id),
      allowance: RETRY_DELAYS.length + 1,
      autoDisableAfter: AUTO_DISABLE_AFTER,
    });
    report.requests += arrivals.length;
    report.excusedRepeats += verdict.excusedRepeats;
    report.violations = report.violations.concat(verdict.violations);
  }
  return report;
}
