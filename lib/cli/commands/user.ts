import { text } from "node:stream/consumers";
import { OperatorError } from "@/lib/platform/operator-error";
import type { Configuration } from "@/lib/platform/settings";
import type { Role } from "@/lib/schemas/actor";
import { addUser } from "@/lib/services/users/add";
import { resetPassword } from "@/lib/services/users/reset";
import { asOperator } from "../open-runtime";

export async function add(configuration: Configuration, { email, role }: { email: string; role: Role }): Promise<void> {
  const password = await readPassword();
  const user = await asOperator(configuration, "live", (ctx) => addUser(ctx, { email, role, password }));
  console.log(`Added ${user.email} as ${user.role}.`);
}

export async function reset(configuration: Configuration, { email }: { email: string }): Promise<void> {
  const password = await readPassword();
  const user = await asOperator(configuration, "live", (ctx) => resetPassword(ctx, { email, password }));
  console.log(`Set a new password for ${user.email}.`);
}

async function readPassword(): Promise<string> {
  if (process.stdin.isTTY) throw new OperatorError('Pipe the password in: printf %s "$PASSWORD" | hookwell user ...');
  return (await text(process.stdin)).replace(/\r?\n$/, "");
}
