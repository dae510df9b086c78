"use client";

import type { ReactNode } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { ChoiceFilter, TextFilter } from "@/components/lists/filter-chip";
import { TimeFilter } from "@/components/lists/time-filter";
import { CAUSES } from "@/lib/domain/causes/catalogue";
import { causeSchema } from "@/lib/schemas/attempt";
import { deliveryQuerySchema, deliveryStatusSchema } from "@/lib/schemas/delivery";
import type { DeliveryFilters } from "./params";

const STATUS_OPTIONS = deliveryStatusSchema.options.map((value) => ({
  value,
  label: value.charAt(0).toUpperCase() + value.slice(1),
}));
const CAUSE_OPTIONS = causeSchema.options.map((value) => ({ value, label: CAUSES[value].title }));

const TEXT_FILTERS = [
  { name: "responseStatus", label: "Status code", placeholder: "503" },
  { name: "eventType", label: "Event type", placeholder: "invoice.paid" },
  { name: "tenant", label: "Tenant", placeholder: "acme" },
  { name: "webhookId", label: "Endpoint id", placeholder: "wh_…" },
  { name: "eventId", label: "Event id", placeholder: "evt_…" },
] as const;

interface Props<Filters> {
  filters: Filters;
  onChange: (change: Partial<Filters>) => void;
}

export function OutcomeFilters({ filters, onChange }: Props<Pick<DeliveryFilters, "status" | "cause">>): ReactNode {
  return (
    <>
      <ChoiceFilter
        label="Status"
        options={STATUS_OPTIONS}
        value={filters.status}
        onChange={(status) => onChange({ status })}
      />
      <ChoiceFilter
        label="Cause"
        options={CAUSE_OPTIONS}
        value={filters.cause}
        onChange={(cause) => onChange({ cause })}
      />
    </>
  );
}

export function AllDeliveryFilters({ filters, onChange }: Props<DeliveryFilters>): ReactNode {
  const ownTenant = useViewer().tenant;
  return (
    <>
      <TimeFilter value={filters} onChange={onChange} />
      <OutcomeFilters filters={filters} onChange={onChange} />
      {TEXT_FILTERS.filter(({ name }) => name !== "tenant" || !ownTenant || filters.tenant).map(({ name, ...look }) => (
        <TextFilter
          key={name}
          {...look}
          schema={deliveryQuerySchema.shape[name]}
          value={filters[name]}
          onChange={(value) => onChange({ [name]: value })}
        />
      ))}
    </>
  );
}
