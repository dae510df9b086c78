"use client";

import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/use-read";
import { FirstDelivery } from "./first-delivery";
import { OverviewScreen } from "./overview-screen";

const GUIDE_POLL_MS = 1000;

/** The guide, once begun, stays until it is left, so that the first delivery is seen to arrive. */
export function Home(): ReactNode {
  const [guided, setGuided] = useState<boolean>();
  const steps = useRead("firstSteps", {}, { pollMs: guided ? GUIDE_POLL_MS : false }).data;
  if (guided === undefined && steps) setGuided(steps.beginning);
  return guided && steps ? <FirstDelivery steps={steps} onLeave={() => setGuided(false)} /> : <OverviewScreen />;
}
