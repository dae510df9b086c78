"use client";

import { Webhook, X } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { useRead } from "@/components/data/use-read";
import { HEALTH_LOOKS } from "@/components/status/health";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { formatCount } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/input";
import { PageFrame } from "@/components/ui/page";
import { Segmented } from "@/components/ui/segmented";
import { Loaded, NothingMatches, NothingYet } from "@/components/ui/states";
import { counted } from "@/lib/domain/wording";
import { RANGE_LABELS } from "@/lib/schemas/insights";
import { AddEndpointButton } from "../add-endpoint-button";
import { listParams } from "../params";
import { EndpointTable } from "./endpoint-table";

const TYPING_PAUSE_MS = 200;
const WORST_FIRST = ["failing", "degraded", "disabled", "healthy", "idle"] as const;

function Counted({ label, count }: { label: string; count: number }): ReactNode {
  return (
    <>
      {label} <span className="font-normal text-muted tabular-nums">{formatCount(count)}</span>
    </>
  );
}

export function EndpointList(): ReactNode {
  const [params, setParams] = useQueryStates(listParams);
  const [search] = useDebounce(params.search, TYPING_PAUSE_MS);
  const query = useRead("endpointRows", { ...params, search });
  const filter = (changes: Partial<typeof params>) => setParams({ ...changes, cursor: null });
  const turnTo = (cursor: string | null) => setParams({ cursor }, { history: "push", scroll: true });

  const counts = query.data?.counts;
  const total = WORST_FIRST.reduce((sum, health) => sum + (counts?.[health] ?? 0), 0);
  const healthOptions = [
    { value: "all" as const, label: <Counted label="All" count={total} /> },
    ...WORST_FIRST.map((value) => ({
      value,
      label: <Counted label={HEALTH_LOOKS[value].label} count={counts?.[value] ?? 0} />,
    })),
  ];
  const empty =
    search || params.health || params.tenant || params.cursor ? (
      <NothingMatches what="endpoints" onClear={() => setParams(null)} />
    ) : (
      <NothingYet icon={<Webhook />} title="No endpoints yet" action={<AddEndpointButton />}>
        An endpoint is a URL that gets a signed request for each event it subscribes to.
      </NothingYet>
    );

  return (
    <PageFrame title="Endpoints" actions={<AddEndpointButton tenant={params.tenant} />}>
      <div className="flex flex-wrap items-center gap-2">
        <SearchInput
          aria-label="Search endpoints"
          placeholder="URL, description, tenant or id"
          value={params.search ?? ""}
          onChange={(event) => filter({ search: event.target.value || null })}
          className="flex-1 basis-56"
        />
        {params.tenant && (
          <Button
            icon={<X />}
            aria-label={`Remove the filter on tenant ${params.tenant}`}
            className="max-w-full"
            onClick={() => filter({ tenant: null })}
          >
            <span className="truncate">Tenant: {params.tenant}</span>
          </Button>
        )}
        <Segmented
          label="Health"
          value={params.health ?? "all"}
          options={healthOptions}
          onChange={(health) => filter({ health: health === "all" ? null : health })}
        />
      </div>
      <Card flush>
        <Loaded what="endpoints" query={query}>
          {({ data: rows, nextCursor, counts }) => {
            const range = rows[0]?.activity.range;
            return (
              <>
                <EndpointTable rows={rows} empty={empty} />
                {range && (
                  <div className="flex min-h-11 flex-wrap items-center gap-2 border-t px-4 py-2 text-xs text-muted">
                    <p className="mr-auto">
                      {rows.length} of {counted(params.health ? counts[params.health] : total, "endpoint")}. Rates are
                      for the {RANGE_LABELS[range].toLowerCase()}.
                    </p>
                    {params.cursor && (
                      <Button size="sm" onClick={() => turnTo(null)}>
                        First page
                      </Button>
                    )}
                    {nextCursor && (
                      <Button size="sm" onClick={() => turnTo(nextCursor)}>
                        Next page
                      </Button>
                    )}
                  </div>
                )}
              </>
            );
          }}
        </Loaded>
      </Card>
    </PageFrame>
  );
}
