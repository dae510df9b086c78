import { openFileLimit } from "@/lib/platform/open-files";

const MAX_JOBS = 8_192;
const MAX_BYTES = 48 * 2 ** 20;
/** The limit on jobs alone bounds the memory of payloads up to this size. */
const SMALL_BYTES = 8 * 2 ** 10;
/** A tenant may hold this many times what is still free: alone, four fifths of the whole. */
const TENANT_TO_FREE = 4;
/** What a tenant may hold whatever the share in use, so that its ordinary payloads keep their concurrency. */
const TENANT_BYTES = 512 * 2 ** 10;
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
  private readonly tenantBytes = new Map<string, number>();

  constructor(private readonly maxJobs = Math.min(MAX_JOBS, Math.floor(openFileLimit() * FILES_FOR_SENDING))) {}

  /** How many more of a tenant's jobs fit within a share. None do if the next is too large for it. */
  room(tenant: string, share: number, nextBytes: number): number {
    if (nextBytes > SMALL_BYTES && nextBytes > this.largestFor(tenant, share)) return 0;
    return Math.max(0, Math.floor(this.maxJobs * share) - this.jobs);
  }

  /** The most bytes to take in one go. It is half of what is free, so large payloads leave room for smaller ones. */
  get byteRoom(): number {
    return Math.max(SMALL_BYTES, Math.floor((MAX_BYTES - this.bytes) / 2));
  }

  /** The largest payload that a tenant may add within a share. The more it holds, the more it must leave to the others. */
  largestFor(tenant: string, share: number): number {
    const held = this.tenantBytes.get(tenant) ?? 0;
    const withinShare = Math.max(MAX_BYTES * share - this.bytes, TENANT_BYTES - held);
    const fairToOthers = TENANT_TO_FREE * (MAX_BYTES - this.bytes) - held;
    return Math.max(SMALL_BYTES, Math.floor(Math.min(this.byteRoom, withinShare, fairToOthers)));
  }

  /** Negative amounts give room back. */
  add(tenant: string, jobs: number, bytes: number): void {
    this.jobs += jobs;
    this.bytes += bytes;
    const held = (this.tenantBytes.get(tenant) ?? 0) + bytes;
    if (held > 0) this.tenantBytes.set(tenant, held);
    else this.tenantBytes.delete(tenant);
  }
}
