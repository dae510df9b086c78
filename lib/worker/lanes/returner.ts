import { setImmediate as nextTurn } from "node:timers/promises";
import type { Db } from "@/lib/db/client";
import { type Claim, giveBack } from "@/lib/queue/attempts/give-back";

/**
 * Gives claims back for all lanes, in one statement at a time. A slow commit makes thousands of jobs late at once, and
 * a statement for each lane would slow the database further.
 */
export class Returner {
  private next: { claims: Claim[]; written: Promise<void> } | undefined;
  private previous: Promise<unknown> = Promise.resolve();

  constructor(private readonly db: Db) {}

  giveBack(claims: Claim[]): Promise<void> {
    this.next ??= this.schedule();
    this.next.claims.push(...claims);
    return this.next.written;
  }

  private schedule(): { claims: Claim[]; written: Promise<void> } {
    const claims: Claim[] = [];
    const written = this.previous.then(async () => {
      await nextTurn();
      this.next = undefined;
      await giveBack(this.db, claims);
    });
    // The lanes report a failure.
    this.previous = written.catch(() => {});
    return { claims, written };
  }
}
