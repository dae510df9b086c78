import { useSearchParams } from "next/navigation";
import { createContext, use } from "react";
import { type Permission, ROLE_PERMISSIONS } from "@/lib/schemas/actor";
import { chosenEnvironment, type Viewer } from "@/lib/schemas/dashboard";

export const ViewerContext = createContext<Viewer | null>(null);

interface ViewerTools extends Viewer {
  can(permission: Permission): boolean;
  /** Why a button that needs this permission cannot be used, if it cannot. */
  whyNot(permission: Permission): string | undefined;
}

/** Who is looking, and at which environment. It shapes the screen only: the server checks every request itself. */
export function useViewer(): ViewerTools {
  const viewer = use(ViewerContext);
  const chosen = chosenEnvironment(useSearchParams().get("env"));
  if (!viewer) throw new Error("useViewer needs a DataProvider");
  const can = (permission: Permission) => viewer.permissions.includes(permission);
  return {
    ...viewer,
    environment: viewer.kind === "portal" ? viewer.environment : chosen,
    can,
    whyNot(permission) {
      if (can(permission)) return undefined;
      if (viewer.kind === "portal") return "This is not available in the portal.";
      const needed = ROLE_PERMISSIONS.operator.includes(permission) ? "operator" : "admin";
      return `This needs the ${needed} role. Yours is ${viewer.role}.`;
    },
  };
}
