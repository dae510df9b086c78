import { existsSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { writeBackup } from "@/lib/db/backup/write";
import { withConnection } from "@/lib/db/connection";
import { folderPaths } from "@/lib/db/embedded/folder";
import { OperatorError } from "@/lib/platform/operator-error";
import type { Configuration } from "@/lib/platform/settings";
import { reachDatabase } from "../database";

/** Does not migrate, so a new version can back up before it upgrades. */
export async function backup(configuration: Configuration, folder: string): Promise<void> {
  if (!configuration.databaseUrl && !existsSync(folderPaths(configuration.dataDir).cluster)) {
    throw new OperatorError(`There is no database in ${configuration.dataDir}. Set HOOKWELL_DATA_DIR or DATABASE_URL.`);
  }
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new OperatorError(`The backup's folder could not be made: ${error.message}`);
  });
  if ((await readdir(folder)).length > 0) throw new OperatorError(`${folder} is not empty. Name a new folder.`);
  const { databaseUrl, secret, stop } = await reachDatabase(configuration);
  const generatedSecret = configuration.secret ? null : secret;
  const manifest = await withConnection(databaseUrl, (client) => writeBackup(client, folder, generatedSecret))
    .catch((error: Error) => {
      throw new OperatorError(`The backup failed, and ${folder} cannot be restored: ${error.message}`);
    })
    .finally(stop);
  console.log(`Backed up ${manifest.tables.reduce((sum, { rows }) => sum + rows, 0)} rows to ${folder}.`);
  console.log(
    generatedSecret
      ? "Its manifest.json holds the generated secret that decrypts it, so keep the folder private."
      : "Restoring it needs the present HOOKWELL_SECRET, which is not in it.",
  );
}
