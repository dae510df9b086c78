import { Prisma } from "@/lib/db/client";
import { endpointNeedle, withoutSecrets } from "@/lib/domain/search-text";
import type { Context } from "@/lib/runtime/context";
import type { EndpointRow, SearchHit } from "@/lib/schemas/insights";
import { mentions, visibleEndpoints, WORST_FIRST } from "@/lib/services/insights/endpoint-sql";

const MAX_HITS = 8;

export interface EndpointHit {
  hit: SearchHit;
  tenant: string;
  /** The text is its whole address or its `externalId`, not just a part of something. */
  exact: boolean;
}

type Row = Pick<EndpointRow, "id" | "url" | "description" | "tenant" | "health"> & { exact: boolean; whole: boolean };

async function find({ runtime, actor }: Context, condition: Prisma.Sql, text: string): Promise<EndpointHit[]> {
  const needle = endpointNeedle(text);
  const address = Prisma.sql`lower(rtrim(split_part(url, '?', 1), '/') COLLATE "C")`;
  const endings = ["/", "@"].map((before) => before + needle.toLowerCase());
  const sameAddress = Prisma.sql`right(${address}, length(${needle}::text) + 1) = ANY(${endings})`;
  const isUrl = needle !== text;
  const rows = await runtime.db.$queryRaw<Row[]>`
    SELECT id, url, description, tenant, health, ${isUrl ? mentions(text) : Prisma.sql`true`} AS whole,
      ${isUrl ? sameAddress : Prisma.sql`external_id IS NOT DISTINCT FROM ${text}`} AS exact
    ${visibleEndpoints(actor)} AND ${condition}
    ORDER BY url = ${withoutSecrets(text)} DESC, exact DESC, whole DESC, tenant = ${text} DESC, ${WORST_FIRST}
    LIMIT ${MAX_HITS}`;
  const best = rows.filter(({ whole }) => whole === rows[0]?.whole);
  return best.map(({ id, url, description, tenant, health, exact }) => {
    const detail = [tenant, description].filter(Boolean).join(" · ");
    return { hit: { kind: "endpoint", id, environment: actor.environment, title: url, detail, health }, tenant, exact };
  });
}

export function endpointWithId(ctx: Context, id: string): Promise<EndpointHit[]> {
  return find(ctx, Prisma.sql`id = ${id}`, id);
}

/** A URL whose path matches nothing falls back on its host, since the path is often what is wrong. */
export function endpointsMentioning(ctx: Context, text: string): Promise<EndpointHit[]> {
  const needle = endpointNeedle(text);
  const [host = ""] = needle.split("/");
  return find(ctx, mentions(needle === text ? text : host), text);
}
