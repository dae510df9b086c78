import { z } from "zod";
import { renderMetrics } from "@/lib/services/metrics/render";
import { type ApiRoute, route } from "../route";

export const monitoringRoutes: ApiRoute[] = [
  route({
    name: "readMetrics",
    method: "GET",
    path: "/api/metrics",
    summary: "Read metrics in Prometheus's text format",
    scopes: ["metrics:read"],
    status: 200,
    result: z.string(),
    async handle({ ctx }) {
      const { text, contentType } = await renderMetrics(ctx);
      return new Response(text, { headers: { "content-type": contentType } });
    },
  }),
];
