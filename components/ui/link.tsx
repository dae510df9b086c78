"use client";

import NextLink, { useLinkStatus } from "next/link";
import { useRouter, useSearchParams } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Adds the current `?env=` to a path, unless the path names its own. */
export function useHref(): (path: string) => string {
  const env = useSearchParams().get("env");
  return (path) => {
    if (!env) return path;
    const url = new URL(path, "http://localhost");
    if (!url.searchParams.has("env")) url.searchParams.set("env", env);
    return url.pathname + url.search + url.hash;
  };
}

export function useNavigate(): (path: string) => void {
  const router = useRouter();
  const href = useHref();
  return (path) => router.push(href(path));
}

type LinkProps = Omit<ComponentProps<typeof NextLink>, "href"> & { href: string };

function PendingBar(): ReactNode {
  const { pending } = useLinkStatus();
  return pending && <span className="fixed inset-x-0 top-0 z-70 h-0.5 origin-left animate-advance bg-accent-fill" />;
}

/** Pages are rendered for each request, so prefetching a table's links would only load the server. */
export function Link({ href, children, ...props }: LinkProps): ReactNode {
  return (
    <NextLink prefetch={false} href={useHref()(href)} {...props}>
      {children}
      <PendingBar />
    </NextLink>
  );
}

export function TextLink({ className, ...props }: LinkProps): ReactNode {
  const look = "text-accent underline decoration-accent/30 underline-offset-2 hover:decoration-accent";
  return <Link className={cn(look, className)} {...props} />;
}
