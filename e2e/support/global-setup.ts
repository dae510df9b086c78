import { startEmbedded } from "@/lib/db/embedded/embedded";
import { scratchFolder } from "./scratch";

/** Gives a run of Vitest or Playwright a PostgreSQL: the one at TEST_DATABASE_URL, or else a throw-away one. */
export default async function providePostgres(): Promise<() => Promise<void>> {
  if (process.env.TEST_DATABASE_URL) return async () => {};
  const folder = await scratchFolder();
  const database = await startEmbedded(folder.path);
  process.env.TEST_DATABASE_URL = database.url;
  return () => database.stop().finally(folder.remove);
}
