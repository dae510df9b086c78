import { existsSync, readFileSync } from "node:fs";
import { parse } from "dotenv";
import { OperatorError } from "@/lib/platform/operator-error";

/** Adds the file's variables to `env`. One that is already there keeps its value. */
export function loadEnvFile(path: string, env: Record<string, string | undefined>): void {
  if (!existsSync(path)) return;
  const text = readFileSync(path, "utf8");
  if (text.includes("\0")) throw new OperatorError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const variables = parse(text);
  if (variables.NODE_EXTRA_CA_CERTS && !env.NODE_EXTRA_CA_CERTS) {
    throw new OperatorError(
      `NODE_EXTRA_CA_CERTS is read by Node before ${path} is. Set it in the environment instead.`,
    );
  }
  for (const [name, value] of Object.entries(variables)) env[name] ??= value;
}
