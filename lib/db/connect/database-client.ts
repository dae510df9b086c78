import { Client, type ClientConfig } from "pg";
import { guardAuthentication } from "./authentication";
import { type Session, setUpSession } from "./session";
import { offersNoTls, refusesTransport, tlsCure, tlsOptions, tlsTries } from "./tls";
import type { DatabaseUrl } from "./url";

export interface DatabaseClientOptions {
  /** Unless the URL has a `connect_timeout`. */
  connectTimeoutMs: number;
  queryTimeoutMs?: number;
  /** A pool calls `setUpSession` itself, so that its short deadline covers only the connecting. */
  inPool?: boolean;
}

/**
 * Every connection to the database is one of these, so that all agree on the URL, the schema and the settings.
 * It emits `connectFailed` with the error that `connect` is about to fail with.
 */
export class DatabaseClient extends Client {
  /** Set by `setUpSession`. */
  declare session: Session;
  /** pg sets this in `end`. */
  declare private _ending: boolean;
  declare private connectionParameters: { options: string };
  readonly #url: DatabaseUrl;
  readonly #config: ClientConfig;
  readonly #inPool: boolean;

  constructor(url: DatabaseUrl, { connectTimeoutMs, queryTimeoutMs, inPool = false }: DatabaseClientOptions) {
    const config: ClientConfig = {
      connectionString: url.address,
      fallback_application_name: url.given.fallback_application_name ?? "hookwell",
      connectionTimeoutMillis: url.connectTimeoutMs ?? connectTimeoutMs,
      query_timeout: queryTimeoutMs,
      keepAlive: true,
    };
    super({ ...config, ssl: true });
    // Not in the config, where pg would replace an empty value with all of PGOPTIONS.
    this.connectionParameters.options = url.serverOptions;
    this.#url = url;
    this.#config = config;
    this.#inPool = inPool;
    // A broken connection also fails the query in progress, which is where it is reported.
    this.on("error", () => {});
  }

  override connect(): Promise<Client>;
  override connect(callback: (error: Error) => void): void;
  override connect(callback?: (error: Error) => void): Promise<Client> | undefined {
    const opening = this.#open();
    if (!callback) return opening;
    opening.then(() => (callback as () => void)(), callback);
    return undefined;
  }

  /** `schema` is where an earlier connection found the tables. */
  async setUpSession(schema?: string): Promise<void> {
    this.session = await setUpSession(this, this.#url, schema);
  }

  async #open(): Promise<Client> {
    try {
      await this.#negotiate();
      if (!this.#inPool) await this.setUpSession();
      return this;
    } catch (error) {
      this.connection.stream.destroy();
      const cure = error instanceof Error && tlsCure(error);
      if (cure) error.message = `${error.message.trimEnd()}. ${cure}`;
      this.emit("connectFailed", error);
      throw error;
    }
  }

  async #negotiate(): Promise<void> {
    const [first = true, second] = tlsTries(this.#url, this.host);
    await this.#try(first).catch(async (refusal: Error) => {
      if (second === undefined || this._ending || !refusesTransport(refusal)) throw refusal;
      await this.#try(second).catch((error: Error) => {
        throw refusesTransport(error) && !offersNoTls(refusal) ? refusal : error;
      });
    });
  }

  /** pg's client connects once, with TLS or without, and a pool keeps the client it made. So this one starts over. */
  async #try(tls: boolean): Promise<void> {
    const { connection, ssl } = new Client({ ...this.#config, ssl: tls && tlsOptions(this.#url) });
    this.connection.removeAllListeners().on("error", () => {});
    this.connection.stream.destroy();
    const enableChannelBinding = tls && this.#url.channelBinding !== "disable";
    Object.assign(this, { connection, ssl, enableChannelBinding, _connecting: false, _connectionError: false });
    guardAuthentication(connection, this.#url);
    await super.connect();
  }
}
