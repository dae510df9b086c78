"use client";

import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/use-read";
import { Loaded } from "@/components/ui/states";
import { FirstDelivery } from "./first-delivery";
import { OverviewScreen } from "./overview-screen";

const GUIDE_POLL_MS = 1000;

/** The guide, once begun, stays until it is left, so that the first delivery is seen to arrive. */
export function Home({ beginning }: { beginning: boolean }): ReactNode {
  const [guided, setGuided] = useState(beginning);
  const query = useRead("firstSteps", {}, { enabled: guided, pollMs: GUIDE_POLL_MS });
  if (!guided) return <OverviewScreen />;
  return (
    <Loaded what="the guide" query={query}>
      {(steps) => <FirstDelivery steps={steps} onLeave={() => setGuided(false)} />}
    </Loaded>
  );
}
