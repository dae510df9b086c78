import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Sparkline } from "@/components/charts/sparkline";
import { HealthNote } from "@/components/endpoints/list/endpoint-table";
import { endpointName } from "@/components/endpoints/name";
import { HealthBadge } from "@/components/status/health";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { formatCount } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { NothingYet } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { EndpointRow, Overview } from "@/lib/schemas/insights";

export function Attention({ rows, counts }: { rows: EndpointRow[]; counts: Overview["endpointCounts"] }): ReactNode {
  const tally = Object.entries(counts).filter(([, count]) => count > 0);
  return (
    <Card
      flush
      title="Needs attention"
      description={tally.map(([health, count]) => `${formatCount(count)} ${health}`).join(", ") || "No endpoints yet"}
      actions={
        <ButtonLink href="/endpoints" size="sm">
          All endpoints
        </ButtonLink>
      }
    >
      {rows.length === 0 ? (
        <NothingYet icon={<Check />} title="No endpoint needs attention">
          Those that fail or are disabled automatically show here, worst first.
        </NothingYet>
      ) : (
        <ul className="divide-y">
          {rows.map((row) => (
            <li key={row.id}>
              <Link
                href={`/endpoints/${row.id}`}
                className="relative flex items-center gap-4 px-4 py-2.5 -outline-offset-2 hover:bg-canvas"
              >
                <span className="grid min-w-0 flex-1 grid-cols-1 gap-0.5">
                  <span className="truncate">
                    <span className="font-medium">{endpointName(row)}</span>{" "}
                    <span className="ml-1 text-xs text-muted">{row.tenant}</span>
                  </span>
                  <span className="truncate text-xs text-muted">
                    <HealthNote row={row} />
                  </span>
                </span>
                <span className="max-sm:hidden">
                  <Sparkline series={row.activity} />
                </span>
                <span className="grid w-22 justify-items-end gap-0.5 text-xs text-muted">
                  {" "}
                  <HealthBadge health={row.health} />
                  {row.failingSince && (
                    <span>
                      <span className="sr-only">Began </span>
                      <Time at={row.failingSince} />
                    </span>
                  )}
                </span>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
