import { writeFile } from "node:fs/promises";
import { loadBackup } from "@/lib/db/backup/load";
import { readManifest } from "@/lib/db/backup/manifest";
import { withConnection } from "@/lib/db/connection";
import { folderPaths } from "@/lib/db/embedded/folder";
import { createCipher } from "@/lib/platform/cipher";
import { OperatorError } from "@/lib/platform/operator-error";
import type { Configuration } from "@/lib/platform/settings";
import { reachDatabase } from "../database";

export async function restore(configuration: Configuration, folder: string): Promise<void> {
  const manifest = await readManifest(folder);
  const secret = configuration.secret ?? manifest.secret;
  if (!secret) throw new OperatorError("Set HOOKWELL_SECRET to the value it had when this backup was made.");
  const { databaseUrl, stop } = await reachDatabase({ ...configuration, secret });
  const { keyId } = createCipher(secret);
  const leftOut = await withConnection(databaseUrl, (client) => loadBackup(client, folder, manifest, keyId))
    .catch((error: Error) => {
      throw error instanceof OperatorError ? error : new OperatorError(`The restore failed: ${error.message}`);
    })
    .finally(stop);
  if (!configuration.secret) {
    await writeFile(folderPaths(configuration.dataDir).secret, `${secret}\n`, { mode: 0o600, flush: true });
  }
  console.log(`Restored the backup of ${manifest.createdAt}.`);
  if (leftOut.length > 0) console.log(`These tables are not Hookwell's, and were left out: ${leftOut.join(", ")}.`);
}
