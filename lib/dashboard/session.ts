import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { identify } from "@/lib/auth/identify";
import { describeOutage, isDatabaseAway } from "@/lib/db/errors";
import type { Context } from "@/lib/runtime/context";
import { sharedRuntime } from "@/lib/runtime/next-host";
import { chosenEnvironment, DATABASE_AWAY_DIGEST, type Viewer } from "@/lib/schemas/dashboard";
import { Refusal } from "@/lib/schemas/errors";
import { PATH_HEADER } from "./page-headers";

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export const currentViewer = cache(async () => {
  // First, as this is where a build stops rendering a page.
  const sent = await headers();
  return identify(await sharedRuntime(), sent);
});

/** A user works in the environment that the URL names. A tenant stays in the one its link was made for. */
async function contextOf(viewer: Viewer, env: unknown): Promise<Context> {
  const environment = viewer.kind === "portal" ? viewer.environment : chosenEnvironment(env);
  return { runtime: await sharedRuntime(), actor: { ...viewer, environment } };
}

/** For server actions and data routes. Refuses a caller who is signed out. */
export async function requestContext(env: unknown): Promise<Context> {
  const viewer = await currentViewer();
  if (!viewer) throw new Refusal("unauthorized", "You are signed out. Sign in again.");
  return contextOf(viewer, env);
}

/** For whatever a page awaits: lets the error screen tell an outage from a fault, and name its cause. */
export function whileRendering<T>(work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    if (!isDatabaseAway(error)) throw error;
    const cause = describeOutage(error);
    throw Object.assign(new Error(cause), { digest: DATABASE_AWAY_DIGEST + cause });
  });
}

/** For layouts. Sends a caller who is signed out to sign in, and back here afterwards. */
export async function pageViewer(): Promise<Viewer> {
  const viewer = await whileRendering(currentViewer());
  if (viewer) return viewer;
  const next = (await headers()).get(PATH_HEADER) ?? "/";
  redirect(next === "/" ? "/login" : `/login?${new URLSearchParams({ next })}`);
}

/** For pages, each of which checks the caller itself: a layout is not rendered again on navigation. */
export async function pageContext(searchParams: SearchParams): Promise<Context> {
  return contextOf(await pageViewer(), (await searchParams).env);
}
