import type { Route } from "../route";
import { adminRoutes } from "./admin";
import { deliveryRoutes } from "./deliveries";
import { endpointRoutes } from "./endpoints";
import { eventTypeRoutes } from "./event-types";
import { eventRoutes } from "./events";
import { operationRoutes } from "./operations";
import { recoveryRoutes } from "./recoveries";

/** Every route that takes a key, under its heading in the API reference. */
export const ROUTE_GROUPS: Record<string, Route[]> = {
  Events: eventRoutes,
  "Event types": eventTypeRoutes,
  Endpoints: endpointRoutes,
  Deliveries: deliveryRoutes,
  Recoveries: recoveryRoutes,
  "Keys and audit": adminRoutes,
  Operations: operationRoutes,
};

export const ROUTES: Route[] = Object.values(ROUTE_GROUPS).flat();
