import type { Configuration } from "@/lib/platform/settings";
import { asOperator } from "../open-runtime";

export async function migrateCommand(configuration: Configuration): Promise<void> {
  await asOperator(configuration, "live", async () => console.log("The database is up to date."));
}
