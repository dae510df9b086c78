import type { EndpointState } from "@/lib/schemas/endpoint-state";
import type { EventData } from "./event-data";
import { compileQuery, type Test } from "./filter/query";
import { parseValue } from "./filter/values";

export type RouteOutcome = "not_subscribed" | "filtered_out" | "endpoint_disabled" | "matched";

/** Which events an endpoint takes, now or in one of its revisions. */
export interface Subscription {
  eventTypes: readonly string[];
  filter: string | null;
}

/** All that decides whether an event gets a delivery to an endpoint. */
export interface Routing extends Subscription {
  state: EndpointState;
}

const SEPARATORS = ".:/";

/** Every pattern that matches this type: itself, `*`, and each of its prefixes, such as `invoice.*`. */
export function patternsMatching(type: string): string[] {
  const patterns = [type, "*"];
  for (let end = 1; end <= type.length; end++) {
    if (SEPARATORS.includes(type.charAt(end - 1))) patterns.push(`${type.slice(0, end)}*`);
  }
  return patterns;
}

export function matchesType(patterns: readonly string[], type: string): boolean {
  return patternsMatching(type).some((pattern) => patterns.includes(pattern));
}

/** Takes a filter as a row has it: JSON text, or null for none. The work is done at the first call, so keep the result. */
export function compileFilter(filter: string | null): (data: EventData) => boolean {
  if (filter === null) return () => true;
  let test: Test | undefined;
  return (data) => {
    test ??= compileQuery(parseValue(filter));
    return test(data.root);
  };
}

/** The first reason why an event does not reach an endpoint, or `matched`. `data` is called only for a filter. */
export function routeOutcome(subscription: Routing, type: string, data: () => EventData): RouteOutcome {
  if (!matchesType(subscription.eventTypes, type)) return "not_subscribed";
  if (subscription.filter !== null && !compileFilter(subscription.filter)(data())) return "filtered_out";
  return subscription.state === "enabled" ? "matched" : "endpoint_disabled";
}
