// The package's main file hides its named exports from Node's module loader.
import { $and, $eq, $exists, $gt, $gte, $in, $lt, $lte, $ne, $nin, $or, createQueryTester } from "sift/lib/index.js";
import type { EventData } from "./event-data";

export type RouteOutcome = "not_subscribed" | "filtered_out" | "endpoint_disabled" | "matched";

/** An endpoint, or one of its revisions. */
export interface Subscription {
  eventTypes: readonly string[];
  filter: unknown;
  status: string;
}

// Naming the operators leaves out `$where` and `$regex`, which would run a user's code or pattern.
const operations = { $and, $eq, $exists, $gt, $gte, $in, $lt, $lte, $ne, $nin, $or };

const SEPARATORS = ".:/";

type Test = (data: unknown) => boolean;
const compiled = new WeakMap<object, Test>();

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

export function compileFilter(filter: unknown): (data: EventData) => boolean {
  if (typeof filter !== "object" || filter === null) return () => true;
  const test = compiled.get(filter) ?? createQueryTester(filter, { operations });
  compiled.set(filter, test);
  return (data) => test(data.value);
}

/** The first reason why an event does not reach an endpoint, or `matched`. `data` is called only for a filter. */
export function routeOutcome(subscription: Subscription, type: string, data: () => EventData): RouteOutcome {
  if (!matchesType(subscription.eventTypes, type)) return "not_subscribed";
  if (subscription.filter !== null && !compileFilter(subscription.filter)(data())) return "filtered_out";
  return subscription.status === "enabled" ? "matched" : "endpoint_disabled";
}
