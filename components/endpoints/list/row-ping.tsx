import { CircleCheck, CircleX, Radio } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { pingEndpointAction } from "@/lib/dashboard/actions/endpoints";
import { PingReport } from "../ping-report";

/** The result opens beside the row, and the button keeps a mark of how it went. */
export function RowPing({ id }: { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const ping = useAct(pingEndpointAction, { onSuccess: () => setOpen(true) });
  const mark = ping.data?.success ? <CircleCheck className="text-ok" /> : <CircleX className="text-bad" />;
  return (
    <Popover.Root open={open} onOpenChange={(wanted) => (wanted ? ping.run({ id }) : setOpen(false))}>
      <Popover.Trigger asChild>
        <Button size="sm" variant="ghost" icon={ping.data ? mark : <Radio />} pending={ping.pending}>
          Ping
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Ping result"
          align="end"
          sideOffset={4}
          collisionPadding={12}
          onOpenAutoFocus={(event) => event.preventDefault()}
          className="z-30 max-h-(--radix-popover-content-available-height) w-[min(28rem,100vw-1.5rem)] overflow-y-auto rounded-lg border bg-surface p-4 shadow-lg motion-safe:animate-appear"
        >
          {ping.data && <PingReport endpointId={id} result={ping.data} />}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
