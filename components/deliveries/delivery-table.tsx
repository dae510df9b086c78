"use client";

import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { LiveFrame } from "@/components/lists/live-frame";
import { LIVE_POLL_MS, type LiveList, useLiveList } from "@/components/lists/use-live-list";
import { DataTable } from "@/components/ui/data-table";
import type { DeliveryRow } from "@/lib/schemas/history";
import { DELIVERY_COLUMNS, ONE_ENDPOINT_COLUMNS } from "./columns";
import { DeliveryDrawer } from "./delivery-drawer";
import { type DeliveryFilters, OPEN_PARAM, rowsInput } from "./params";
import { ReplaySelection, SelectionContext, useSelection } from "./selection";
import { isUnfinished } from "./use-delivery";

/** Rows that are held in their places still show what becomes of them. */
function useRefreshedRows({ page, behind }: LiveList<DeliveryRow>): DeliveryRow[] {
  const rows = page?.data ?? [];
  const ids = rows.filter(isUnfinished).map(({ id }) => id);
  const enabled = behind && ids.length > 0;
  const { data, isPlaceholderData } = useRead("heldDeliveries", { ids }, { pollMs: LIVE_POLL_MS, enabled });
  if (!enabled || isPlaceholderData) return rows;
  return rows.map((row) => data?.find(({ id }) => id === row.id) ?? row);
}

interface Props {
  filters: Partial<DeliveryFilters>;
  onCursor: (cursor: string | null) => void;
  empty: ReactNode;
  oneEndpoint?: boolean;
}

export function DeliveryTable({ filters, onCursor, empty, oneEndpoint }: Props): ReactNode {
  const [openId, setOpenId] = useQueryState(OPEN_PARAM);
  const [chosen, selectionWithin] = useSelection();
  const input = rowsInput(filters);
  const query = useRead("deliveries", input, { pollMs: LIVE_POLL_MS });
  const list = useLiveList(query, input, openId !== null || chosen.length > 0);
  const rows = useRefreshedRows(list);
  return (
    <SelectionContext value={selectionWithin(rows)}>
      <LiveFrame
        noun={["delivery", "deliveries"]}
        query={query}
        list={list}
        cursor={filters.cursor ?? null}
        onCursor={onCursor}
        toolbar={<ReplaySelection />}
      >
        <DataTable
          label="Deliveries"
          columns={oneEndpoint ? ONE_ENDPOINT_COLUMNS : DELIVERY_COLUMNS}
          rows={rows}
          rowId={(row) => row.id}
          openId={openId}
          onOpen={(row) => setOpenId(row.id)}
          empty={empty}
        />
      </LiveFrame>
      {openId !== null && <DeliveryDrawer id={openId} onClose={() => setOpenId(null)} />}
    </SelectionContext>
  );
}
