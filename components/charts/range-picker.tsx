"use client";

import type { ReactNode } from "react";
import { Segmented } from "@/components/ui/segmented";
import { RANGES, type Range } from "@/lib/schemas/insights";

const OPTIONS = RANGES.map((range) => ({ value: range, label: range }));

export function RangePicker(props: { value: Range | null; onChange: (range: Range) => void }): ReactNode {
  return <Segmented label="Time range" options={OPTIONS} {...props} />;
}
