import { Prisma } from "@/lib/db/client";
import { endpointNeedle, withoutSecrets } from "@/lib/domain/search-text";
import type { Health } from "@/lib/schemas/diagnosis";
import type { SearchHit } from "@/lib/schemas/insights";
import type { Context } from "@/lib/services/context";
import { mentions, visibleEndpoints, WORST_FIRST } from "@/lib/services/insights/endpoint-sql";

const MAX_HITS = 8;

export interface EndpointHit {
  hit: SearchHit;
  tenant: string;
  /** The text is its whole address or its `externalId`, not just a part of something. */
  exact: boolean;
}

async function find({ runtime, actor }: Context, condition: Prisma.Sql, text: string): Promise<EndpointHit[]> {
  const needle = endpointNeedle(text).toLowerCase();
  type Row = { id: string; url: string; description: string; tenant: string; health: Health; exact: boolean };
  const rows = await runtime.db.$queryRaw<Row[]>`
    SELECT id, url, description, tenant, health,
      external_id IS NOT DISTINCT FROM ${text}
        OR right(lower(rtrim(split_part(url, '?', 1), '/') COLLATE "C"), length(${needle}::text) + 1)
          IN (${`/${needle}`}, ${`@${needle}`}) AND ${needle.includes("/")}::boolean AS exact
    ${visibleEndpoints(actor)} AND ${condition}
    ORDER BY url = ${withoutSecrets(text)} DESC, exact DESC, tenant = ${text} DESC, ${WORST_FIRST} LIMIT ${MAX_HITS}`;
  return rows.map(({ id, url, description, tenant, health, exact }) => {
    const detail = [tenant, description].filter(Boolean).join(" · ");
    return { hit: { kind: "endpoint", id, environment: actor.environment, title: url, detail, health }, tenant, exact };
  });
}

export function endpointWithId(ctx: Context, id: string): Promise<EndpointHit[]> {
  return find(ctx, Prisma.sql`id = ${id}`, id);
}

/** A URL whose path matches nothing falls back on its host, since the path is often what is wrong. */
export async function endpointsMentioning(ctx: Context, text: string): Promise<EndpointHit[]> {
  const hits = await find(ctx, mentions(text), text);
  const needle = endpointNeedle(text);
  const [host = ""] = needle.split("/");
  return hits.length > 0 || needle === text || host === needle ? hits : find(ctx, mentions(host), text);
}
