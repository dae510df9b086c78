import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { bodyOf } from "../support/calls";
import type { Transcript } from "./answers";
import type { Access, Account } from "./fixture";
import type { Release, ReleasedServer } from "./release";
import { Visitor } from "./visitor";

const TENANT = "acme";
const MOST_TRIES = 20;

function account(name: string): Account {
  return { email: `${name}@example.com`, password: randomBytes(12).toString("hex") };
}

function linkIn(text: string): string {
  const [link] = text.match(/\/(?:setup|invite|portal)\?token=[\w-]+/) ?? [];
  assert.ok(link, `There is no link in: ${text}`);
  return link;
}

/** Makes keys, users, sessions and links on a new installation, in the ways that people do. */
export async function admitPeople(
  release: Release,
  server: ReleasedServer,
  keys: Access["keys"],
  transcript: Transcript,
): Promise<Access> {
  const { api } = server;
  const tenantKey = release.run(["key", "create", "--tenant", TENANT, "--scopes", "events:read"]);
  const revoked = await bodyOf(201, api("POST", "/v1/api-keys", { name: "Leaked" }));
  await bodyOf(204, api("DELETE", `/v1/api-keys/${revoked.id}`));

  const [admin, operator, lockedOut, newcomer] = ["admin", "operator", "support", "newcomer"].map(account);
  const staff = await new Visitor(server).enter(linkIn(server.lines.join("\n")), { ...admin });
  release.run(["user", "add", "--email", operator.email, "--role", "operator", "--password-stdin"], operator.password);
  const { data: team } = await (await staff.request("/api/read/team")).json();
  const idOf = ({ email }: Account): string => team.users.find((user: Account) => user.email === email).id;

  async function linkFrom(action: string, input: object): Promise<string> {
    const call = { viewerId: idOf(admin), environment: "live", idempotencyKey: crypto.randomUUID() };
    const headers = { "next-action": release.actionId(action) };
    const reply = await staff.request("/settings", { method: "POST", headers, body: JSON.stringify([input, call]) });
    return linkIn(await reply.text());
  }
  const invite = ({ email }: Account) => linkFrom("inviteUserAction", { email, role: "support" });

  await new Visitor(server).enter(await invite(lockedOut), { ...lockedOut });
  const guess = () => new Visitor(server).submit("/login", { ...lockedOut, password: "not the password" });
  for (let tries = 0; !(await guess())?.includes("Too many wrong passwords"); tries++) assert.ok(tries < MOST_TRIES);

  const portalLinks = `/v1/tenants/${TENANT}/portal-link`;
  const customer = await new Visitor(server).enter(linkIn((await bodyOf(201, api("POST", portalLinks))).url));
  return {
    keys,
    tenantKey,
    revokedKey: revoked.key,
    tenant: TENANT,
    admin: { ...admin, cookie: staff.cookie },
    lockedOut,
    invitation: { email: newcomer.email, link: await invite(newcomer) },
    passwordReset: { email: operator.email, link: await linkFrom("createResetLinkAction", { id: idOf(operator) }) },
    portal: { cookie: customer.cookie, link: linkIn((await transcript.post(api, portalLinks)).url) },
  };
}
