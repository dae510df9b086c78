import { setTimeout as sleep } from "node:timers/promises";
import { check, type Violation } from "./checker";
import { type Cluster, startCluster } from "./cluster";
import { Saboteur } from "./faults";
import { History } from "./history";
import { type Options, planSteps } from "./plan";
import { type FlakyEndpoint, RETRY_DELAYS, startFlakyEndpoint } from "./receivers";
import { publishStep, SUBSCRIPTIONS, typeOf } from "./traffic";

export interface Report {
  accepted: number;
  requests: number;
  succeeded: number;
  failed: number;
  excusedRepeats: number;
  violations: Violation[];
}

/** Publishes through the planned faults, lets the cluster finish, and checks the outcome. */
export async function runChaos(options: Options, say: (progress: string) => void = () => {}): Promise<Report> {
  const cluster = await startCluster();
  const endpoints: FlakyEndpoint[] = [];
  try {
    for (const index of SUBSCRIPTIONS.keys())
      endpoints.push(await startFlakyEndpoint(cluster.api, options.seed, index));
    const history = new History(cluster.pool);
    const saboteur = new Saboteur(
      cluster,
      endpoints.map(({ id }) => id),
    );
    const accepted = new Map<string, number>();

    async function play(): Promise<void> {
      for (const step of planSteps(options)) {
        const { fault } = step;
        say(`${accepted.size} accepted; ${fault?.kind ?? "no fault"}`);
        const striking = fault && sleep(fault.afterMs).then(() => saboteur.strike(fault));
        await Promise.all([publishStep(cluster.api, step, accepted), striking]);
        await history.observe();
      }
    }
    await Promise.all([play(), options.plantLoss && history.plantLoss()]);
    say(`${accepted.size} accepted; waiting for the queue to drain`);
    await saboteur.finish();
    await history.drained();
    await Promise.all(cluster.members.map((member) => member.stop("SIGTERM")));
    return await judge({ cluster, history, saboteur, endpoints, accepted });
  } finally {
    await cluster.close();
    await Promise.all(endpoints.map(({ close }) => close()));
  }
}

interface Aftermath {
  cluster: Cluster;
  history: History;
  saboteur: Saboteur;
  endpoints: FlakyEndpoint[];
  accepted: Map<string, number>;
}

async function judge({ cluster, history, saboteur, endpoints, accepted }: Aftermath): Promise<Report> {
  const report: Report = {
    accepted: accepted.size,
    requests: 0,
    succeeded: await history.count("finished_delivery WHERE status = 'succeeded'"),
    failed: await history.count("finished_delivery WHERE status = 'failed'"),
    excusedRepeats: 0,
    violations: cluster.members.flatMap(({ complaints }) => complaints.map((detail) => ({ kind: "process", detail }))),
  };
  for (const { id, eventTypes, arrivals } of endpoints) {
    const verdict = check({
      owed: new Map([...accepted].filter(([, n]) => eventTypes.includes(typeOf(n)))),
      arrivals,
      deliveries: await history.deliveriesOf(id),
      windows: saboteur.windowsOf(id),
      allowance: RETRY_DELAYS.length + 1,
    });
    report.requests += arrivals.length;
    report.excusedRepeats += verdict.excusedRepeats;
    report.violations = report.violations.concat(verdict.violations);
  }
  return report;
}
