import { Tooltip } from "radix-ui";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { whileRendering } from "@/lib/dashboard/session";
import { ErrorScreen } from "./error-screen";

it.each([
  ["53100", "disk is full"],
  ["25006", "The database is read-only"],
  ["ECONNREFUSED", "The database is out of reach"],
  ["22012", "Something went wrong"],
])("explains a page that failed with %s by: %s", async (code, words) => {
  const { digest } = await whileRendering(Promise.reject(Object.assign(new Error(), { code }))).catch((error) => error);
  const error = Object.assign(new Error(), { digest });
  const screen = createElement(ErrorScreen, { error, retry() {} });
  expect(renderToStaticMarkup(createElement(Tooltip.Provider, null, screen))).toContain(words);
});
