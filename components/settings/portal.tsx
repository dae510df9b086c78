"use client";
import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Confirm } from "@/components/ui/confirm";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { endPortalAccessAction } from "@/lib/dashboard/actions/settings";
import { counted } from "@/lib/domain/wording";
import { SYSTEM_TENANT } from "@/lib/schemas/actor";
import { PortalLinkButton } from "./portal-link";

export function Portal(): ReactNode {
  const [typed, setTyped] = useState("");
  const tenant = typed.trim();
  const missing = tenant === "" && "Enter a tenant first.";
  const end = useAct(endPortalAccessAction, {
    success: ({ ended }) => `Ended ${counted(ended, "link or session", "links and sessions")}`,
  });
  return (
    <Card
      className="max-w-2xl"
      title="Tenant portal"
      description="Lets a customer add, test and diagnose their own endpoints on these same screens. They see no other tenant, and cannot publish."
    >
      <div className="grid grid-cols-1 gap-4">
        <FormField
          label="Tenant"
          hint="A link works once, within an hour, and opens the portal for eight hours."
          error={tenant === SYSTEM_TENANT ? `${SYSTEM_TENANT} is Hookwell's own tenant, and has no portal.` : null}
        >
          <Input
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            autoComplete="off"
            placeholder="acme"
          />
        </FormField>
        <div className="flex flex-wrap gap-2">
          <PortalLinkButton tenant={tenant} disabledReason={missing} />
          <Confirm
            trigger={<Button disabledReason={missing}>End access</Button>}
            title={`End portal access for ${tenant}?`}
            description="Its open portal sessions and unused links stop working. Its endpoints are not affected."
            confirmLabel="End access"
            onConfirm={() => end.run({ tenant })}
          />
        </div>
        <p className="border-t pt-3 text-muted">
          To offer the portal from your own product, call <Code>{"POST /v1/tenants/{tenant}/portal-link"}</Code> and
          send the customer to the URL it returns.
        </p>
      </div>
    </Card>
  );
}
