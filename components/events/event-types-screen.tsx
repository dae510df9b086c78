"use client";

import { Pencil, Plus, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { useReadPages } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { ShowMore } from "@/components/lists/show-more";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { PageFrame } from "@/components/ui/page";
import { Loaded, NothingYet } from "@/components/ui/states";
import type { EventType } from "@/lib/schemas/event";
import { EventTypeDialog, exampleText } from "./event-type-dialog";
import { EVENT_TYPES_INPUT, withEventFilters } from "./params";
import { PayloadView } from "./payload";
import { PublishDialog } from "./publish-dialog";

function Entry({ known }: { known: EventType }): ReactNode {
  const { kind, whyNot } = useViewer();
  const { type, description, firesWhen, example } = known;
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-1 px-4 py-3 md:grid-cols-[14rem_minmax(0,1fr)_auto]">
      <h2 className="font-mono text-xs/5 font-medium wrap-anywhere">
        <Link href={withEventFilters("/events", { type })} className="hover:underline">
          {type}
        </Link>
      </h2>
      <div className="grid grid-cols-1 gap-1 wrap-anywhere max-md:order-last max-md:col-span-full">
        <p className={description ? "whitespace-pre-line" : "text-muted"}>{description ?? "No description yet."}</p>
        {firesWhen && (
          <p className="whitespace-pre-line">
            <span className="text-muted">Fires when: </span>
            {firesWhen}
          </p>
        )}
        {example !== null && (
          <details>
            <summary className="w-fit text-muted hover:text-ink">Example</summary>
            <div className="pt-1">
              <PayloadView label={`example of ${type}`} text={exampleText(known)} />
            </div>
          </details>
        )}
      </div>
      {kind !== "portal" && (
        <div className="-my-1 flex gap-1">
          <PublishDialog
            type={type}
            trigger={
              <Button
                size="sm"
                variant="ghost"
                icon={<Zap />}
                aria-label={`Test ${type}`}
                disabledReason={whyNot("events.publish")}
              >
                Test
              </Button>
            }
          />
          <EventTypeDialog
            known={known}
            trigger={
              <Button
                size="sm"
                variant="ghost"
                icon={<Pencil />}
                aria-label={`Edit ${type}`}
                disabledReason={whyNot("eventTypes.edit")}
              >
                Edit
              </Button>
            }
          />
        </div>
      )}
    </li>
  );
}

export function EventTypesScreen(): ReactNode {
  const { kind, whyNot } = useViewer();
  const query = useReadPages("eventTypes", EVENT_TYPES_INPUT);
  const add = (
    <Button icon={<Plus />} disabledReason={whyNot("eventTypes.edit")}>
      Add an event type
    </Button>
  );
  return (
    <PageFrame
      title="Event types"
      description="What endpoints can subscribe to. A type joins the catalogue when it is first published."
      actions={kind !== "portal" && <EventTypeDialog trigger={add} />}
    >
      <Card flush>
        <Loaded what="event types" query={query}>
          {(types) =>
            types.length === 0 ? (
              <NothingYet title="No event types yet">The first event that is published will add its type.</NothingYet>
            ) : (
              <ul aria-label="Event types" className="divide-y">
                {types
                  .toSorted((a, b) => (a.type < b.type ? -1 : 1))
                  .map((known) => (
                    <Entry key={known.type} known={known} />
                  ))}
              </ul>
            )
          }
        </Loaded>
        <ShowMore query={query} />
      </Card>
    </PageFrame>
  );
}
