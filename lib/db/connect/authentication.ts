import type { Connection } from "pg";
import { OperatorError } from "@/lib/platform/operator-error";
import { type DatabaseUrl, oneOf } from "./url";

const METHODS = ["password", "md5", "scram-sha-256", "none", "gss", "sspi", "oauth"] as const;
type Method = (typeof METHODS)[number];

/**
 * Holds the server to `channel_binding=require` and `require_auth`. pg answers whatever a server asks for, so an
 * impostor could ask for the password in the clear, or for nothing. The connection ends before pg can answer.
 */
export function guardAuthentication(connection: Connection, url: DatabaseUrl): void {
  const allowed = allowedMethods(url.given.require_auth);
  let proven = false;

  function check(method: Method, bound = false): void {
    if (url.channelBinding === "require" && !bound) {
      refuse(
        "channel_binding=require, but the server did not offer it. It takes TLS and a scram-sha-256 password, and " +
          "many poolers lack it. Use channel_binding=prefer with sslmode=verify-full.",
      );
    } else if (!allowed.includes(method)) {
      refuse(`require_auth=${url.given.require_auth}, but the server's method is ${method}. Change one of them.`);
    }
  }
  function refuse(reason: string): void {
    connection.stream.destroy();
    connection.emit("error", new OperatorError(`DATABASE_URL has ${reason}`));
  }
  function checkPassword(method: Method): void {
    check(method);
    proven = true;
  }

  connection
    .prependListener("authenticationCleartextPassword", () => checkPassword("password"))
    .prependListener("authenticationMD5Password", () => checkPassword("md5"))
    .prependListener("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) =>
      check("scram-sha-256", mechanisms.includes("SCRAM-SHA-256-PLUS")),
    )
    // SCRAM proves nothing of the server until its last message, which pg verifies.
    .prependListener("authenticationSASLFinal", () => {
      proven = true;
    })
    .prependOnceListener("readyForQuery", () => proven || check("none"));
}

/** `require_auth` lists either the methods that are allowed or, each after a `!`, those that are not. */
function allowedMethods(list: string | undefined): readonly Method[] {
  if (!list) return METHODS;
  const negated = list.startsWith("!");
  const listed = list.split(",").map((item) => oneOf("require_auth", negated ? item.replace("!", "") : item, METHODS));
  return METHODS.filter((method) => listed.includes(method) !== negated);
}
