import type { ReactNode } from "react";
import { NotFoundScreen } from "@/components/shell/not-found-screen";

export default function RootNotFound(): ReactNode {
  return (
    <main>
      <NotFoundScreen />
    </main>
  );
}
