import { parseAsString, parseAsStringLiteral } from "nuqs/server";
import { healthSchema } from "@/lib/schemas/diagnosis";
import { RANGES } from "@/lib/schemas/insights";

// What the screens keep in the URL, read alike by the page on the server and by the browser.

export const rangeParams = { range: parseAsStringLiteral(RANGES) };

export const listParams = {
  search: parseAsString,
  health: parseAsStringLiteral(healthSchema.options),
  tenant: parseAsString,
  cursor: parseAsString,
};

export const tabParam = parseAsStringLiteral(["deliveries", "settings", "secret", "activity"]).withDefault(
  "deliveries",
);
