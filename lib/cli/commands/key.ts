import type { Configuration } from "@/lib/platform/settings";
import type { Environment, Scope } from "@/lib/schemas/actor";
import { createKey } from "@/lib/services/keys/create";
import { asOperator } from "../open-runtime";

interface Options {
  name: string;
  environment: Environment;
  tenant?: string;
  scopes?: string[];
}

/** Prints the key alone, so that a script can capture it. */
export async function create(configuration: Configuration, options: Options): Promise<void> {
  // Separated by spaces or by commas. The service refuses any that it does not know.
  const scopes = options.scopes?.flatMap((list) => list.split(",")) as Scope[] | undefined;
  const { key } = await asOperator(configuration, options.environment, (ctx) => createKey(ctx, { ...options, scopes }));
  console.log(key);
}
