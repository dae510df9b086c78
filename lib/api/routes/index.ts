import type { ApiRoute } from "../route";
import { adminRoutes } from "./admin";
import { deliveryRoutes } from "./deliveries";
import { endpointRoutes } from "./endpoints";
import { eventTypeRoutes } from "./event-types";
import { eventRoutes } from "./events";
import { monitoringRoutes } from "./monitoring";
import { recoveryRoutes } from "./recoveries";

/** Every route that takes a key, under its heading in the API reference. */
export const ROUTE_GROUPS: Record<string, ApiRoute[]> = {
  Events: eventRoutes,
  "Event types": eventTypeRoutes,
  Endpoints: endpointRoutes,
  Deliveries: deliveryRoutes,
  Recoveries: recoveryRoutes,
  "Keys and audit": adminRoutes,
  Operations: monitoringRoutes,
};

export const ROUTES: ApiRoute[] = Object.values(ROUTE_GROUPS).flat();
