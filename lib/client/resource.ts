import type { Page } from "@/lib/schemas/common";
import type { Transport } from "./transport";

export interface Idempotent {
  /** Made up for you if left out, which covers the client's own retries. Give one to cover yours too. */
  idempotencyKey?: string;
}

type TimeField = "createdAfter" | "createdBefore" | "since" | "until";

/** Lets times be dates, and a cursor be the `nextCursor` of a last page. */
export type Friendly<Input> = {
  [Name in keyof Input]: Input[Name] | (Name extends TimeField ? Date : Name extends "cursor" ? null : never);
};

/** A template tag that keeps each value within its own segment of the path. */
export function path(texts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(texts, ...values.map(encodeURIComponent));
}

export abstract class Resource {
  constructor(protected readonly transport: Transport) {}

  protected page<Item>(path: string, query?: object): Promise<Page<Item>> {
    return this.transport.send({ method: "GET", path, query });
  }

  protected async read<Item>(path: string, query?: object): Promise<{ data: Item }> {
    return { data: await this.transport.send({ method: "GET", path, query }) };
  }

  protected post<Result>(
    path: string,
    { idempotencyKey = crypto.randomUUID(), ...fields }: Idempotent,
  ): Promise<Result> {
    const body = Object.keys(fields).length > 0 ? fields : undefined;
    return this.transport.send({ method: "POST", path, body, idempotencyKey });
  }
}
