import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { formatCount, formatPercent } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { NothingYet } from "@/components/ui/states";
import type { CommonFailure } from "@/lib/schemas/insights";

export function CommonFailures({ failures }: { failures: CommonFailure[] }): ReactNode {
  const most = failures[0]?.count ?? 1;
  return (
    <Card flush title="Common failures" description="Failed attempts by cause. Open one to see its deliveries.">
      {failures.length === 0 ? (
        <NothingYet icon={<Check />} title="No attempt failed in this time">
          When one does, its cause and its fix show here.
        </NothingYet>
      ) : (
        <ol className="divide-y">
          {failures.map(({ cause, title, fix, count, share }) => (
            <li key={cause}>
              <Link
                href={`/deliveries?cause=${cause}`}
                className="grid grid-cols-[minmax(0,1fr)_5rem] gap-x-4 gap-y-0.5 px-4 py-2.5 -outline-offset-2 hover:bg-canvas"
              >
                <span className="font-medium">{title}</span>
                <span className="text-right font-medium tabular-nums">{formatCount(count)}</span>
                <span className="text-xs text-muted wrap-anywhere">{fix}</span>
                <span
                  role="img"
                  aria-label={`${formatPercent(share)} of failures`}
                  className="mt-1.5 flex h-1 justify-end"
                >
                  <span style={{ width: `${(count / most) * 100}%` }} className="min-w-1 rounded-full bg-bad-fill" />
                </span>
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
