import type { ReactNode } from "react";
import { useReadPages } from "@/components/data/use-read";
import { ShowMore } from "@/components/lists/show-more";
import { Card } from "@/components/ui/card";
import { TextLink } from "@/components/ui/link";
import { Loaded, NothingYet } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { listed } from "@/lib/domain/wording";
import type { AuditEntry } from "@/lib/schemas/audit";
import { SETTING_VIEWS } from "./setting-views";

const ACTION_WORDS: Record<string, string> = {
  "endpoint.created": "added the endpoint",
  "endpoint.enabled": "enabled the endpoint",
  "endpoint.disabled": "disabled the endpoint",
  "endpoint.secret_revealed": "revealed the secret",
  "endpoint.secret_rotated": "rotated the secret",
  "delivery.replayed": "replayed",
  "delivery.retried": "retried",
  "delivery.canceled": "canceled",
  "event.resent": "resent",
  "recovery.started": "started a recovery",
  "recovery.canceled": "stopped a recovery",
};

const NOUNS = new Map(Object.entries(SETTING_VIEWS).map(([name, { noun }]) => [name, noun]));

function ActionWords({ action, targetId, details }: AuditEntry): ReactNode {
  if (action === "endpoint.updated")
    return `changed ${listed((details.changed as string[]).map((field) => NOUNS.get(field) ?? field))}`;
  return (
    <>
      {ACTION_WORDS[action] ?? action}{" "}
      {action.startsWith("delivery.") && <TextLink href={`/deliveries/${targetId}`}>a delivery</TextLink>}
      {action.startsWith("event.") && <TextLink href={`/events/${targetId}`}>an event</TextLink>}
    </>
  );
}

export function ActivityTab({ id }: { id: string }): ReactNode {
  const query = useReadPages("endpointActivity", { id });
  return (
    <Card flush className="max-w-3xl">
      <Loaded what="the activity" query={query}>
        {(entries) =>
          entries.length === 0 ? (
            <NothingYet title="No recent activity">Changes, replays and recoveries will show here.</NothingYet>
          ) : (
            <ol aria-label="Activity" className="divide-y">
              {entries.map((entry) => (
                <li key={entry.id} className="flex justify-between gap-4 px-4 py-2.5">
                  <span className="wrap-anywhere">
                    <span className="font-medium">{entry.actor.label}</span> <ActionWords {...entry} />
                  </span>
                  <Time at={entry.createdAt} className="text-muted" />
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
      <ShowMore query={query} />
    </Card>
  );
}
