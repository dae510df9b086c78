"use client";

import { Lock } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { Card } from "@/components/ui/card";
import { PageFrame } from "@/components/ui/page";
import { NothingYet } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Account } from "./account";
import { Alerts } from "./alerts";
import { AuditLogSection } from "./audit-log";
import { KeysSection } from "./keys";
import { Portal } from "./portal";
import { chosenTab, SETTINGS_TABS, type SettingsTab } from "./tabs";
import { Users } from "./users";

function Locked({ reason }: { reason: string }): ReactNode {
  return (
    <Card>
      <NothingYet icon={<Lock />} title="Not open to your role">
        {reason}
      </NothingYet>
    </Card>
  );
}

export function SettingsScreen({ publicUrl }: { publicUrl: string }): ReactNode {
  const viewer = useViewer();
  const [tab, setTab] = useQueryState("tab");
  const sections: Record<SettingsTab, ReactNode> = {
    keys: <KeysSection publicUrl={publicUrl} />,
    users: <Users />,
    alerts: <Alerts />,
    portal: <Portal />,
    audit: <AuditLogSection />,
    account: <Account />,
  };
  const tabs = SETTINGS_TABS.map(({ value, label, needs }) => {
    const reason = needs && viewer.whyNot(needs);
    return { value, label, content: reason ? <Locked key={value} reason={reason} /> : sections[value] };
  });
  return (
    <PageFrame title="Settings">
      <Tabs label="Settings" value={chosenTab(tab, viewer.permissions)} onChange={setTab} tabs={tabs} />
    </PageFrame>
  );
}
