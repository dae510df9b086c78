import type { ReactNode } from "react";
import { DataProvider } from "@/components/data/provider";
import { Shell } from "@/components/shell/shell";
import { pageViewer } from "@/lib/dashboard/session";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <DataProvider viewer={await pageViewer()}>
      <Shell>{children}</Shell>
    </DataProvider>
  );
}
