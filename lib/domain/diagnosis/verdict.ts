import { CAUSES } from "@/lib/domain/causes/catalogue";
import { counted } from "@/lib/domain/wording";
import type { Cause } from "@/lib/schemas/attempt";
import type { Backlog, Verdict } from "@/lib/schemas/insights";

/** Who has been sent to lately. A customer is a tenant, or a host where tenants are not used. */
export interface Spread {
  active: number;
  failing: number;
  /** The first few that are failing. */
  names: string[];
  /** The cause that the most failing customers have in common. */
  commonest: { cause: Cause; customers: number } | null;
  endpoints: { failing: number; working: number; degraded: number };
}

/** Long enough for a dead worker's endpoints to be taken over, and for a scheduler's next call of the worker route. */
const PATIENCE_SECONDS = 90;
/** Fewer than this can fail at once by coincidence. */
const MANY = 3;
const NEARLY_ALL = 0.8;

const minutes = (seconds: number) => counted(Math.round(seconds / 60), "minute");

export function keepingUp(backlog: Backlog): boolean {
  return (backlog.unattendedSeconds ?? 0) < PATIENCE_SECONDS;
}

function isWidespread({ active, failing, commonest, endpoints }: Spread): boolean {
  const alike = commonest?.customers ?? 0;
  // Most customers may each have one broken endpoint among good ones, which says nothing about us.
  const nearlyAll =
    failing >= active * NEARLY_ALL && endpoints.failing >= (endpoints.failing + endpoints.working) * NEARLY_ALL;
  return (failing >= MANY && nearlyAll) || (alike >= MANY && alike >= active / 2);
}

function queueEvidence(backlog: Backlog, workers: number): string {
  if (workers === 0) return "No worker is running right now.";
  if ((backlog.overdueSeconds ?? 0) < PATIENCE_SECONDS) return "Workers are keeping up.";
  return `A worker is on every endpoint that is due, but the slowest is ${minutes(backlog.overdueSeconds ?? 0)} behind.`;
}

function spreadEvidence({ active, failing, names, commonest }: Spread): string[] {
  const more = failing > names.length ? ` and ${failing - names.length} more` : "";
  const evidence = [`Failing for ${failing} of ${counted(active, "active customer")}: ${names.join(", ")}${more}.`];
  if (commonest && commonest.customers > 1) {
    evidence.push(`${commonest.customers} of them share one cause: ${CAUSES[commonest.cause].title}.`);
  } else if (failing > 1) {
    evidence.push("Each fails for a different reason.");
  }
  return evidence;
}

function isolatedTitle({ active, failing, endpoints }: Spread): string {
  if (endpoints.working === 0) return "Too few customers are active to tell";
  if (failing >= MANY && failing > active / 2) return "Likely not us: customers are failing for different reasons";
  return `Not us: failures are confined to ${counted(failing, "customer")}`;
}

function stillWorking(endpoints: number): string[] {
  return endpoints === 0 ? [] : [`Deliveries reach ${counted(endpoints, "other endpoint")}.`];
}

/** Whether failures are some customers' or everybody's, and whether workers keep up. */
export function judge(spread: Spread, backlog: Backlog, workers: number): Verdict {
  if (!keepingUp(backlog)) {
    const late = `A delivery has been due for ${minutes(backlog.unattendedSeconds ?? 0)} and no worker has taken it.`;
    const cure = workers === 0 ? "No worker is running: start one, or call the worker route." : "Add a worker.";
    return { kind: "behind", title: "It is us: sending is behind", evidence: [late, cure] };
  }
  const { working, degraded } = spread.endpoints;
  const queue = queueEvidence(backlog, workers);
  if (spread.active === 0) {
    return { kind: "quiet", title: "Nothing has been sent lately", evidence: [queue] };
  }
  if (spread.failing === 0) {
    const evidence = [`${counted(spread.active, "customer")} active, none failing.`];
    if (degraded > 0) evidence.push(`Some attempts fail at ${counted(degraded, "endpoint")}.`);
    return { kind: "clear", title: "Deliveries are getting through", evidence: [...evidence, queue] };
  }
  if (isWidespread(spread)) {
    const cure = "Check this server's network, DNS and clock, and any recent change to your events.";
    const evidence = [...spreadEvidence(spread), cure];
    return { kind: "widespread", title: "Likely us: most customers are failing", evidence };
  }
  const evidence = [...spreadEvidence(spread), ...stillWorking(working), queue];
  return { kind: "isolated", title: isolatedTitle(spread), evidence };
}

/** A tenant is told of its own endpoints, and nothing of other tenants or of the workers. */
export function judgeForTenant(failing: number, working: number): Verdict {
  if (failing > 0) {
    const evidence = [...stillWorking(working), "Open one to see the cause and the fix."];
    return { kind: "isolated", title: `Deliveries are failing at ${counted(failing, "endpoint")}`, evidence };
  }
  if (working === 0) return { kind: "quiet", title: "Nothing has been sent lately", evidence: [] };
  const evidence = [`${counted(working, "endpoint")} active, none failing.`];
  return { kind: "clear", title: "Deliveries are getting through", evidence };
}
