// Things that end with the current Vitest test.
import { onTestFinished } from "vitest";
import { createDatabase } from "./database";
import { scratchFolder } from "./scratch";

export async function forThisTest<T extends { close(): Promise<void> }>(starting: Promise<T> | T): Promise<T> {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
}

export async function folderForTest(): Promise<string> {
  const { path, remove } = await scratchFolder();
  onTestFinished(remove);
  return path;
}

/** The URL of a database without tables. */
export async function emptyDatabaseForTest(): Promise<string> {
  const { url, drop } = await createDatabase({ empty: true });
  onTestFinished(drop);
  return url;
}
