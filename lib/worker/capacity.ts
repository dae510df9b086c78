import { openFileLimit } from "@/lib/platform/open-files";

const MAX_JOBS = 8_192;
const MAX_BYTES = 48 * 2 ** 20;
/** Left for the database, the API's own connections and idle keep-alive sockets. */
const FILES_FOR_SENDING = 0.7;

/**
 * How much of the worker a lane may find in use and still take more. Endpoints that are new or known to hang can
 * fill only the lower shares, which leaves room for those that last answered.
 */
export const SHARE = {
  firstOfHealthy: 1,
  firstOfUnknown: 0.85,
  moreWhileAnswering: 0.7,
  unanswered: 0.4,
} as const;

/** Bounds what one worker holds, in jobs (each may need a socket) and in payload bytes. */
export class Capacity {
  private jobs = 0;
  private bytes = 0;

  constructor(private readonly maxJobs = Math.min(MAX_JOBS, Math.floor(openFileLimit() * FILES_FOR_SENDING))) {}

  /** How many more jobs fit within a share. */
  room(share: number): number {
    return this.bytes < MAX_BYTES * share ? Math.max(0, Math.floor(this.maxJobs * share) - this.jobs) : 0;
  }

  /** Negative amounts give room back. */
  add(jobs: number, bytes: number): void {
    this.jobs += jobs;
    this.bytes += bytes;
  }
}
