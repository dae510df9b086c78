import type { PayloadFormat } from "@/lib/schemas/endpoint";

export interface OutgoingEvent {
  id: string;
  type: string;
  tenant: string;
  createdAt: Date;
  /** JSON text, exactly as published. */
  data: Buffer;
}

export interface Payload {
  body: Buffer;
  contentType: string;
}

const JSON_TYPE = "application/json";
const CLOSING_BRACE = Buffer.from("}");
const SLACK_EXCERPT_CHARACTERS = 1_000;

/** Adds `data` as the last member without parsing it, so digits, key order and escapes survive. */
function wrap(members: Record<string, string>, data: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(members).slice(0, -1)},"data":`), data, CLOSING_BRACE]);
}

/** Slack reads `&`, `<` and `>` as mentions and links, and a backtick could close the code block. */
function escapeForSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("`", "\\u0060");
}

function slackText({ id, type, tenant, data }: OutgoingEvent): string {
  // A character takes at most four bytes, so this much holds the excerpt and shows whether more follows.
  const characters = [...data.toString("utf8", 0, 4 * (SLACK_EXCERPT_CHARACTERS + 1))];
  const excerpt = characters.slice(0, SLACK_EXCERPT_CHARACTERS).join("");
  const more = characters.length > SLACK_EXCERPT_CHARACTERS ? "…" : "";
  return `\`${type}\` in \`${tenant}\` (${id})\n\`\`\`${escapeForSlack(excerpt)}${more}\`\`\``;
}

/** A pure function of the event, so every attempt of a delivery sends the same bytes. */
export function formatPayload(format: PayloadFormat, event: OutgoingEvent): Payload {
  const { id, type, tenant, data } = event;
  const time = event.createdAt.toISOString();
  switch (format) {
    case "envelope":
      return { body: wrap({ id, type, timestamp: time }, data), contentType: JSON_TYPE };
    case "raw":
      return { body: data, contentType: JSON_TYPE };
    case "cloudevents": {
      const source = `/hookwell/tenants/${tenant}`;
      const attributes = { specversion: "1.0", id, source, type, time, datacontenttype: JSON_TYPE };
      return { body: wrap(attributes, data), contentType: "application/cloudevents+json" };
    }
    case "slack":
      return { body: Buffer.from(JSON.stringify({ text: slackText(event) })), contentType: JSON_TYPE };
  }
}
