import type { DatabaseClient } from "@/lib/db/connect/database-client";
import { lockAsOwner, markTables } from "@/lib/db/ownership";
import type { Settings } from "@/lib/platform/settings";
import { storeSettings } from "./store";

/** What only a server's start may settle, since a command or a worker may have been given any URL and settings. */
export async function becomeServer(client: DatabaseClient, settings: Settings): Promise<void> {
  await client.query("BEGIN");
  await lockAsOwner(client);
  await markTables(client);
  await client.query("COMMIT");
  await storeSettings(client, settings);
}
