import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { FormField } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";

const HOUR = 3600;
const OVERLAPS = [
  { seconds: HOUR, label: "1 hour" },
  { seconds: 24 * HOUR, label: "24 hours" },
  { seconds: 7 * 24 * HOUR, label: "7 days" },
  { seconds: 30 * 24 * HOUR, label: "30 days" },
  { seconds: 0, label: "No time at all: it has leaked" },
];

export function RotateSecret({ onRotate }: { onRotate: (overlapSeconds: number) => unknown }): ReactNode {
  const denied = useViewer().whyNot("endpoints.edit");
  const [overlap, setOverlap] = useState(24 * HOUR);
  return (
    <Confirm
      trigger={
        <Button icon={<RefreshCw />} disabledReason={denied} onClick={() => setOverlap(24 * HOUR)}>
          Rotate
        </Button>
      }
      title="Rotate the signing secret?"
      description="For a while each request is signed with both secrets, so the receiver can switch without losing a delivery."
      confirmLabel="Rotate secret"
      variant={overlap === 0 ? "danger" : "primary"}
      onConfirm={() => onRotate(overlap)}
    >
      <FormField label="Keep signing with the old secret for">
        <Select value={overlap} onChange={(event) => setOverlap(Number(event.target.value))}>
          {OVERLAPS.map(({ seconds, label }) => (
            <option key={seconds} value={seconds}>
              {label}
            </option>
          ))}
        </Select>
      </FormField>
      {overlap === 0 && (
        <Notice tone="warn">
          Every old secret stops now. Deliveries will fail until the receiver has the new one.
        </Notice>
      )}
    </Confirm>
  );
}
