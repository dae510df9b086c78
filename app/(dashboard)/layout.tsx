import type { ReactNode } from "react";
import { pageViewer } from "@/app/_server/session";
import { DataProvider } from "@/components/data/provider";
import { Shell } from "@/components/shell/shell";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <DataProvider viewer={await pageViewer()}>
      <Shell>{children}</Shell>
    </DataProvider>
  );
}
