"use client";

import {
  type ColumnDef,
  type ColumnHelper,
  createColumnHelper,
  metaHelper,
  type RowData,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import { type MouseEvent, type ReactNode, useRef } from "react";
import { cn } from "./cn";
import { useRowKeys } from "./use-row-keys";

/** Measured against the table's own width, not the window's. */
const SHOWN_FROM = { sm: "@max-lg:hidden", md: "@max-2xl:hidden", lg: "@max-4xl:hidden", xl: "@max-5xl:hidden" };

interface ColumnLayout {
  /** A width such as `w-28`, and any alignment. Columns without a width share what is left. */
  className?: string;
  from?: keyof typeof SHOWN_FROM;
}

const features = tableFeatures({ columnMeta: metaHelper<ColumnLayout>() });
type Features = typeof features;

/** Keep columns at module scope or in a memo: a new `cell` function remounts its cells. */
export function columnHelper<Row extends RowData>(): ColumnHelper<Features, Row> {
  return createColumnHelper<Features, Row>();
}

function cellClass(layout: ColumnLayout | undefined): string {
  return cn("truncate px-2 first:pl-4 last:pr-4", layout?.from && SHOWN_FROM[layout.from], layout?.className);
}

/** A click on a control, in a dialog that a cell opened, or that ends a text selection is not meant for the row. */
function meantForRow({ target, currentTarget }: MouseEvent): boolean {
  if (!(target instanceof Element) || !currentTarget.contains(target)) return false;
  return !target.closest("a, button, input, label") && !getSelection()?.toString();
}

interface DataTableProps<Row extends RowData> {
  label: string;
  columns: ColumnDef<Features, Row>[];
  rows: Row[];
  rowId: (row: Row) => string;
  /** Called on a click or Enter. */
  onOpen?: (row: Row) => void;
  /** The row that a drawer is showing. */
  openId?: string | null;
  /** Shown when there are no rows. */
  empty?: ReactNode;
}

export function DataTable<Row extends RowData>(props: DataTableProps<Row>): ReactNode {
  const { label, columns, rows, rowId, onOpen, openId, empty } = props;
  const table = useTable({ features, columns, data: rows, getRowId: rowId });
  const body = useRef<HTMLTableSectionElement>(null);
  useRowKeys(body, openId, (id) => onOpen?.(table.getRow(id).original));

  if (rows.length === 0) return empty;
  return (
    <div className="@container">
      <table aria-label={label} className="w-full table-fixed text-left">
        <thead className="bg-canvas text-xs text-muted">
          <tr>
            {table.getFlatHeaders().map((header) => (
              <th
                key={header.id}
                scope="col"
                className={cn("h-8 font-medium", cellClass(header.column.columnDef.meta))}
              >
                <table.FlexRender header={header} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body}>
          {table.getRowModel().rows.map((row, index) => (
            <tr
              key={row.id}
              data-row-id={row.id}
              tabIndex={index === 0 ? 0 : -1}
              aria-current={row.id === openId || undefined}
              onClick={(event) => meantForRow(event) && onOpen?.(row.original)}
              onKeyDown={(event) =>
                event.key === "Enter" && event.target === event.currentTarget && onOpen?.(row.original)
              }
              className={cn(
                "border-t -outline-offset-2 aria-[current]:bg-accent-soft",
                onOpen && "cursor-pointer hover:bg-canvas",
              )}
            >
              {row.getAllCells().map((cell) => (
                <td key={cell.id} className={cn("h-10 py-1.5", cellClass(cell.column.columnDef.meta))}>
                  <table.FlexRender cell={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
