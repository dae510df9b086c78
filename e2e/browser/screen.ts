import type { Locator, Page } from "@playwright/test";
import { expect } from "./fixtures";

export function rowsOf(page: Page, table: string): Locator {
  return page.getByRole("table", { name: table }).locator("tbody tr");
}

/** Clicks a copy button and returns what it put on the clipboard. */
export async function copyWith(page: Page, name: string): Promise<string> {
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name }).click();
  await expect.poll(read).not.toBe("");
  return read();
}
