"use client";

import { RotateCcw } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { toast } from "sonner";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { replayEachAction } from "@/lib/dashboard/actions/deliveries";
import { counted } from "@/lib/domain/wording";
import type { DeliveryRow } from "@/lib/schemas/history";

interface Selection {
  /** Only a failed delivery can be replayed. */
  offered: string[];
  chosen: string[];
  choose(ids: string[]): void;
}

export const SelectionContext = createContext<Selection>({ offered: [], chosen: [], choose() {} });

/** A row that leaves the screen leaves the selection, so nothing unseen is ever replayed. */
export function useSelection(): [chosen: string[], within: (rows: DeliveryRow[]) => Selection] {
  const [ids, choose] = useState<string[]>([]);
  return [
    ids,
    (rows) => {
      const offered = rows.filter((row) => row.status === "failed").map((row) => row.id);
      const chosen = ids.filter((id) => offered.includes(id));
      if (chosen.length < ids.length) choose(chosen);
      return { offered, chosen, choose };
    },
  ];
}

export function SelectAll(): ReactNode {
  const { offered, chosen, choose } = use(SelectionContext);
  if (offered.length === 0) return <span className="sr-only">Select</span>;
  return (
    <>
      <span className="sr-only">Select</span>
      <Checkbox
        aria-label="Select all failed deliveries on this page"
        checked={chosen.length === offered.length || (chosen.length > 0 && "indeterminate")}
        onChange={(checked) => choose(checked ? offered : [])}
      />
    </>
  );
}

export function SelectRow({ id }: { id: string }): ReactNode {
  const { offered, chosen, choose } = use(SelectionContext);
  if (!offered.includes(id)) {
    return <span title="Only a failed delivery can be replayed" className="block size-4 rounded-sm border bg-canvas" />;
  }
  return (
    <Checkbox
      aria-label={`Select ${id}`}
      checked={chosen.includes(id)}
      onChange={(checked) => choose(checked ? [...chosen, id] : chosen.filter((other) => other !== id))}
    />
  );
}

export function ReplaySelection(): ReactNode {
  const { offered, chosen, choose } = use(SelectionContext);
  const replay = useAct(replayEachAction, {
    onSuccess({ queued, inEarlierFormat, refused }) {
      if (queued > 0) toast.success(`${counted(queued, "replay")} queued`);
      if (inEarlierFormat > 0) {
        toast.warning(`${counted(inEarlierFormat, "replay keeps", "replays keep")} an earlier payload format`, {
          description: "For the current format, open the failed delivery and press Resend.",
        });
      }
      if (refused.length > 0) {
        const description = [...new Set(refused.map(({ reason }) => reason))].join(" ");
        toast.error(`${counted(refused.length, "delivery", "deliveries")} could not be replayed`, { description });
      }
      choose(refused.map(({ id }) => id));
    },
  });
  if (chosen.length === 0) {
    const hint = offered.length > 0 && <span className="max-sm:hidden"> · select failed ones to replay them</span>;
    return <span className="truncate text-muted">Newest first{hint}</span>;
  }
  return (
    <>
      <Button
        size="sm"
        variant="primary"
        icon={<RotateCcw />}
        pending={replay.pending}
        onClick={() => replay.run({ ids: chosen })}
      >
        Replay {chosen.length}
      </Button>
      <Button size="sm" variant="ghost" onClick={() => choose([])}>
        Deselect
      </Button>
    </>
  );
}
