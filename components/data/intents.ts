/** The second click of a double click may come after the first has been answered. */
const DOUBLE_CLICK_MS = 1_000;

interface Intent {
  key: string;
  running: boolean;
  endsAt: number;
}

/** Gives every repeat of one wish the same idempotency key: a double click, or another try after a failure. */
export class Intents {
  readonly #byRequest = new Map<string, Intent>();

  /** The key to send, or null while the same request is still on its way. */
  begin(request: string): string | null {
    const last = this.#byRequest.get(request);
    if (last?.running) return null;
    // Browsers keep crypto.randomUUID from pages served over plain HTTP.
    const key = last && Date.now() < last.endsAt ? last.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#byRequest.set(request, { key, running: true, endsAt: Number.POSITIVE_INFINITY });
    return key;
  }

  end(request: string, succeeded: boolean): void {
    const intent = this.#byRequest.get(request);
    if (!intent) return;
    intent.running = false;
    if (succeeded) intent.endsAt = Date.now() + DOUBLE_CLICK_MS;
  }
}
