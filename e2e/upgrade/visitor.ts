import assert from "node:assert/strict";

const HIDDEN_FIELD = /<input type="hidden" name="([^"]+)"(?: value="([^"]*)")?/g;

/** The dashboard as a browser without scripts sees it, through a proxy at its public URL. */
export class Visitor {
  private readonly cookies = new Map<string, string>();

  constructor(
    private readonly site: { url: string; publicUrl: string },
    cookie = "",
  ) {
    this.keep(cookie.split("; "));
  }

  get cookie(): string {
    return [...this.cookies.values()].join("; ");
  }

  async request(path: string, init: RequestInit & { headers?: Record<string, string> } = {}): Promise<Response> {
    const headers = { cookie: this.cookie, origin: this.site.publicUrl, ...init.headers };
    const response = await fetch(this.site.url + path, { ...init, headers, redirect: "manual" });
    this.keep(response.headers.getSetCookie());
    return response;
  }

  /** Fails if it is sent elsewhere, as to the sign-in page. */
  async page(path: string): Promise<string> {
    const response = await this.request(path);
    assert.equal(response.status, 200, `${path} leads to ${response.headers.get("location")}`);
    return response.text();
  }

  /** Sends the page's form, and returns the page that comes back. A form that is accepted redirects, and has none. */
  async submit(path: string, fields: Record<string, string> = {}): Promise<string | null> {
    const body = new FormData();
    const hidden = [...(await this.page(path)).matchAll(HIDDEN_FIELD)];
    assert.ok(hidden.length > 0, `${path} has no form`);
    for (const [, name, value = ""] of hidden) body.set(name, value.replaceAll("&quot;", '"'));
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    const response = await this.request(path, { method: "POST", body });
    return response.status === 303 ? null : response.text();
  }

  /** Sends a form that must let it in. */
  async enter(path: string, fields?: Record<string, string>): Promise<this> {
    assert.ok((await this.submit(path, fields)) === null, `The form at ${path} was refused`);
    return this;
  }

  private keep(lines: string[]): void {
    for (const [pair] of lines.map((line) => line.split(";"))) if (pair) this.cookies.set(pair.split("=")[0], pair);
  }
}
