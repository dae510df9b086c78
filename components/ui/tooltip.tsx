"use client";

import { Tooltip as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

/** With no content it shows nothing, and its child keeps its place in the tree, and so its focus. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactElement }): ReactNode {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      {content ? (
        <Radix.Portal>
          <Radix.Content
            sideOffset={6}
            collisionPadding={8}
            className="z-70 max-w-80 rounded-md bg-ink px-2 py-1.5 text-xs text-surface wrap-anywhere shadow-md"
          >
            {content}
          </Radix.Content>
        </Radix.Portal>
      ) : null}
    </Radix.Root>
  );
}
