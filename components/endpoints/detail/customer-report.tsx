import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/states";

function Report({ id }: { id: string }): ReactNode {
  const report = useRead("customerReport", { id }, { pollMs: false });
  return (
    <Loaded what="the report" query={report}>
      {(text) => (
        <>
          <CodeBlock label="text" text={text} className="max-h-[50vh]" />
          <DialogFooter>
            <CopyButton variant="primary" text={text}>
              Copy report
            </CopyButton>
          </DialogFooter>
        </>
      )}
    </Loaded>
  );
}

export function CustomerReport({ id }: { id: string }): ReactNode {
  return (
    <Dialog
      wide
      trigger={<Button icon={<FileText />}>Customer report</Button>}
      title="Customer report"
      description="Ready to paste into a ticket. Placeholders stand for secrets. Its command may carry one event's data."
    >
      <Report id={id} />
    </Dialog>
  );
}
