import type { Environment } from "@/lib/schemas/actor";

/** Where a read's answer is cached, on the server and in the browser alike. */
export function readKey(name: string, environment: Environment, input: unknown): unknown[] {
  return [name, environment, input];
}
