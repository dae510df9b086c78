import { LRUCache } from "lru-cache";
import type { Pool } from "pg";
import { keyDigest } from "@/lib/platform/key-digest";
import { type Actor, type Environment, SCOPE_PERMISSIONS, type Scope, systemActor } from "@/lib/schemas/actor";
import { Refusal } from "@/lib/schemas/errors";

/** A key is believed for this long from the start of its lookup, which bounds how long it outlives revocation. */
const TRUSTED_MS = 900;
/** A busy key is looked up again early and in the background, so its requests never wait for a query. */
const REFRESH_MS = 400;
const LOOKUP_TIMEOUT_MS = 5_000;
const BEARER = /^Bearer +(hw_(?:live|test)_\S+)$/i;

const ROOT: Actor = { ...systemActor("live", "Root key"), kind: "root", id: "root" };

interface KeyRow {
  id: string;
  name: string;
  environment: Environment;
  tenant: string | null;
  scopes: Scope[];
}

export interface KeyCheck {
  /** Who an `Authorization` header belongs to. */
  authenticate(authorization: string | undefined): Actor | Promise<Actor>;
  /** Makes a revocation count at once in this process. */
  forgetAll(): void;
}

async function findActor(pool: Pool, digest: string): Promise<Actor | null> {
  const query = {
    text: "SELECT id, name, environment, tenant, scopes FROM api_key WHERE digest = $1 AND revoked_at IS NULL",
    query_timeout: LOOKUP_TIMEOUT_MS,
  };
  const [row] = (await pool.query<KeyRow>(query, [digest])).rows;
  if (!row) return null;
  const permissions = row.scopes.flatMap((scope) => SCOPE_PERMISSIONS[scope]);
  return { kind: "key", id: row.id, label: row.name, environment: row.environment, tenant: row.tenant, permissions };
}

export function createKeyCheck(pool: Pool, rootKey: string | null): KeyCheck {
  const rootDigest = rootKey && keyDigest(rootKey);
  const known = new LRUCache<string, { actor: Actor; askedAt: number }>({ max: 10_000 });
  const lookups = new Map<string, { actor: Promise<Actor | null>; askedAt: number }>();
  let forgottenAt = 0;

  const isTrusted = (askedAt: number): boolean => askedAt > forgottenAt && performance.now() - askedAt < TRUSTED_MS;

  /** Requests share a lookup that is under way, unless its answer would be too old to trust. */
  function lookUp(digest: string): Promise<Actor | null> {
    const running = lookups.get(digest);
    if (running && isTrusted(running.askedAt)) return running.actor;
    const askedAt = performance.now();
    const actor = findActor(pool, digest)
      .then((found) => {
        if (found) known.set(digest, { actor: found, askedAt });
        else known.delete(digest);
        return found;
      })
      .finally(() => lookups.get(digest)?.actor === actor && lookups.delete(digest));
    lookups.set(digest, { actor, askedAt });
    return actor;
  }

  async function requireActor(digest: string): Promise<Actor> {
    const actor = await lookUp(digest);
    if (!actor) throw new Refusal("unauthorized", "This API key is wrong or was revoked. Make a new one in Settings.");
    return actor;
  }

  return {
    authenticate(authorization = "") {
      const key = BEARER.exec(authorization)?.[1];
      if (!key) throw new Refusal("unauthorized", "Send an API key, as in Authorization: Bearer hw_live_…");
      const digest = keyDigest(key);
      if (digest === rootDigest) return ROOT;

      const entry = known.get(digest);
      if (!entry || !isTrusted(entry.askedAt)) return requireActor(digest);
      // If this fails, the entry runs out, and the next request meets the error and reports it.
      if (performance.now() - entry.askedAt > REFRESH_MS && !lookups.has(digest)) lookUp(digest).catch(() => {});
      return entry.actor;
    },
    forgetAll() {
      forgottenAt = performance.now();
    },
  };
}
