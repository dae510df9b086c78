import { unescape as percentDecode } from "node:querystring";
import type { AuthenticationMethod } from "./authenticator";

/** Sends a URL's user name and password as Basic auth. So does curl, which leaves nothing to add to a reproduction. */
export const urlCredentials: AuthenticationMethod = (spec) => {
  const { username, password } = new URL(spec.url);
  if (!username && !password) return null;
  const encoded = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64");
  const value = `Basic ${encoded}`;
  const overridden = Object.keys(spec.headers).some((name) => name.toLowerCase() === "authorization");
  const credentials = { headers: overridden ? [] : ["authorization", value], sensitive: [value, encoded] };
  return { credentials: () => credentials };
};
