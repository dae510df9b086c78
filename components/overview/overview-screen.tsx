import { Check, Moon, OctagonAlert, TriangleAlert } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { RangePicker } from "@/components/charts/range-picker";
import { useRead } from "@/components/data/use-read";
import { rangeParams } from "@/components/endpoints/params";
import { Traffic } from "@/components/endpoints/traffic";
import { Card } from "@/components/ui/card";
import { formatCount, formatDuration } from "@/components/ui/format";
import { Headline } from "@/components/ui/headline";
import { PageFrame } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Stat } from "@/components/ui/stats";
import type { Backlog, Overview } from "@/lib/schemas/insights";
import { Attention } from "./attention";
import { CommonFailures } from "./common-failures";
import { Workers, WorkersStat } from "./workers";

const VERDICT_LOOKS = {
  quiet: { tone: "neutral", icon: <Moon /> },
  clear: { tone: "ok", icon: <Check /> },
  isolated: { tone: "warn", icon: <TriangleAlert /> },
  widespread: { tone: "bad", icon: <OctagonAlert /> },
  behind: { tone: "bad", icon: <OctagonAlert /> },
} as const;

function BacklogStat({ backlog: { count, capped, overdueSeconds } }: { backlog: Backlog }): ReactNode {
  const late = overdueSeconds !== null && overdueSeconds >= 1;
  return (
    <Stat
      label="Backlog"
      value={formatCount(count) + (capped ? "+" : "")}
      note={late ? `Oldest is ${formatDuration(overdueSeconds * 1000, 0)} overdue` : "Nothing is overdue"}
    />
  );
}

function Sections({ overview }: { overview: Overview }): ReactNode {
  const { verdict, series, backlog, workers, attention, endpointCounts, failures } = overview;
  return (
    <>
      <Card aria-label="Verdict">
        <Headline {...VERDICT_LOOKS[verdict.kind]} title={verdict.title}>
          {verdict.evidence.join(" ")}
        </Headline>
      </Card>
      <Traffic series={series}>
        <BacklogStat backlog={backlog} />
        {workers && <WorkersStat workers={workers} />}
      </Traffic>
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-2">
        <Attention rows={attention} counts={endpointCounts} />
        <CommonFailures failures={failures} />
      </div>
      {workers && <Workers workers={workers} />}
    </>
  );
}

export function OverviewScreen(): ReactNode {
  const [{ range }, setParams] = useQueryStates(rangeParams);
  const query = useRead("overview", { range });
  const picker = (
    <RangePicker value={range ?? query.data?.series.range ?? null} onChange={(next) => setParams({ range: next })} />
  );
  return (
    <PageFrame title="Overview" actions={picker}>
      <Loaded what="the overview" query={query}>
        {(overview) => <Sections overview={overview} />}
      </Loaded>
    </PageFrame>
  );
}
