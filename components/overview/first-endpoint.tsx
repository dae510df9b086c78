import type { ReactNode, SubmitEvent } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

interface Props {
  saving: { pending: boolean; error: Error | null };
  onSave: (url: string) => void;
}

export function FirstEndpoint({ saving, onSave }: Props): ReactNode {
  const viewer = useViewer();

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onSave(String(new FormData(event.currentTarget).get("url")));
  }

  const hint = viewer.kind === "user" && (
    <>
      No receiver yet? Run <Code>hookwell listen</Code>. To reach one on this machine, start Hookwell with{" "}
      <Code>HOOKWELL_ALLOW_NETWORKS=127.0.0.0/8</Code>.
    </>
  );
  return (
    <form onSubmit={submit} className="grid grid-cols-1 gap-3">
      <FormField label="URL" error={saving.error?.message} hint={hint}>
        <Input
          name="url"
          inputMode="url"
          autoComplete="off"
          placeholder="https://example.com/webhooks"
          className="font-mono"
        />
      </FormField>
      <Button
        type="submit"
        variant="primary"
        className="w-fit"
        pending={saving.pending}
        disabledReason={viewer.whyNot("endpoints.edit")}
      >
        Add endpoint
      </Button>
    </form>
  );
}
