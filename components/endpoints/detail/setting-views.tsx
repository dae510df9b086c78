import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { CopyId } from "@/components/ui/copy";
import { counted } from "@/lib/domain/wording";
import type { Endpoint, SettingName } from "@/lib/schemas/endpoint";
import { toFilterJson } from "@/lib/schemas/filter";
import { PAYLOAD_FORMATS } from "../payload-formats";

/** A setting's row on the settings tab. */
export interface SettingRow {
  /** "What is sent" or "How it is sent". */
  card: "what" | "how";
  label: string;
  /** Null leaves the row out. */
  value(endpoint: Endpoint): ReactNode;
}

interface SettingView {
  /** Follows "changed" on the activity tab. */
  noun: string;
  /** Null for a setting that the page shows elsewhere. */
  row: SettingRow | null;
}

function Names({ names }: { names: string[] }): ReactNode {
  if (names.length === 0) return "None";
  return (
    <span className="flex flex-wrap gap-1">
      {[...new Set(names)].map((name) => (
        <Badge key={name} mono className="text-ink">
          {name}
        </Badge>
      ))}
    </span>
  );
}

/** How an endpoint's page words each setting. Rows are shown in this order. */
export const SETTING_VIEWS: Record<SettingName, SettingView> = {
  url: {
    noun: "the URL",
    row: { card: "what", label: "URL", value: ({ url }) => <span className="font-mono text-xs">{url}</span> },
  },
  allowHttp: {
    noun: "whether plain HTTP is allowed",
    row: {
      card: "what",
      label: "Plain HTTP",
      value: ({ allowHttp }) => (allowHttp ? "Allowed to a public address" : null),
    },
  },
  eventTypes: {
    noun: "the event types",
    row: {
      card: "what",
      label: "Event types",
      value: ({ eventTypes }) => (eventTypes.includes("*") ? "All" : <Names names={eventTypes} />),
    },
  },
  filter: {
    noun: "the payload filter",
    row: {
      card: "what",
      label: "Payload filter",
      value: ({ filter }) => (filter ? <Code>{toFilterJson(filter)}</Code> : "None"),
    },
  },
  payloadFormat: {
    noun: "the payload format",
    row: { card: "what", label: "Payload format", value: ({ payloadFormat }) => PAYLOAD_FORMATS[payloadFormat].label },
  },
  headers: {
    noun: "the custom headers",
    row: { card: "what", label: "Custom headers", value: ({ headers }) => <Names names={Object.keys(headers)} /> },
  },
  externalId: {
    noun: "the external id",
    row: {
      card: "what",
      label: "External id",
      value: ({ externalId }) => (externalId ? <CopyId id={externalId} /> : "None"),
    },
  },
  timeoutSeconds: {
    noun: "the timeout",
    row: { card: "how", label: "Timeout", value: ({ timeoutSeconds }) => counted(timeoutSeconds, "second") },
  },
  autoDisableAfter: {
    noun: "auto-disable",
    row: {
      card: "how",
      label: "Auto-disable",
      value: ({ autoDisableAfter }) =>
        autoDisableAfter
          ? `After ${counted(autoDisableAfter, "failed delivery", "failed deliveries")} in a row`
          : "Never",
    },
  },
  maxConcurrency: {
    noun: "the requests at once",
    row: {
      card: "how",
      label: "Requests at once",
      value: ({ ordered, maxConcurrency }) =>
        ordered ? "One, in the order published" : `Up to ${maxConcurrency}, in any order`,
    },
  },
  rateLimitPerSecond: {
    noun: "the rate limit",
    row: {
      card: "how",
      label: "Rate limit",
      value: ({ rateLimitPerSecond }) =>
        rateLimitPerSecond ? `${counted(rateLimitPerSecond, "request")} a second` : "None",
    },
  },
  ordered: { noun: "the ordering", row: null },
  retryPolicy: { noun: "the retry policy", row: null },
  description: { noun: "the description", row: null },
  tenant: { noun: "the tenant", row: null },
  status: { noun: "the status", row: null },
};
