import type { ReactNode } from "react";
import { SearchPalette } from "@/components/search/search-palette";
import { Link } from "@/components/ui/link";
import { AccountMenu } from "./account-menu";
import { Banners } from "./banners";
import { EnvironmentSwitch } from "./environment-switch";
import { Logo } from "./logo";
import { Navigation } from "./navigation";

/** A sidebar on a wide screen. On a narrow one the same elements flow into a top bar. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="min-h-dvh lg:grid lg:grid-cols-[14rem_minmax(0,1fr)]">
      <header className="border-b bg-surface lg:border-r lg:border-b-0">
        <div className="relative lg:sticky lg:top-0 lg:flex lg:h-dvh lg:flex-col">
          <a
            href="#main"
            className="absolute top-2 left-3 z-30 rounded-md border bg-surface px-3 py-2 not-focus:sr-only"
          >
            Skip to content
          </a>
          <div className="grid grid-cols-[1fr_minmax(0,auto)] items-center gap-2 p-3 lg:grid-cols-1">
            <Link href="/" className="flex h-8 w-fit px-1 lg:h-10">
              <Logo />
            </Link>
            <div className="max-lg:mr-10">
              <EnvironmentSwitch />
            </div>
            <div className="col-span-full grid">
              <SearchPalette />
            </div>
          </div>
          <Navigation />
          <div className="max-lg:absolute max-lg:top-3.5 max-lg:right-3 lg:mt-auto lg:border-t lg:p-2">
            <AccountMenu />
          </div>
        </div>
      </header>
      <main id="main">
        <Banners />
        <div className="mx-auto max-w-7xl p-4 pb-16 lg:px-8 lg:pt-6">{children}</div>
      </main>
    </div>
  );
}
