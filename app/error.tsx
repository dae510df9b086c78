"use client";

import type { ComponentProps, ReactNode } from "react";
import { ErrorScreen } from "@/components/shell/error-screen";

export default function RootError(props: ComponentProps<typeof ErrorScreen>): ReactNode {
  return (
    <main>
      <ErrorScreen {...props} />
    </main>
  );
}
