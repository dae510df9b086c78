import { Client } from "pg";
import { expect, it } from "vitest";
import { tlsTries } from "./tls";
import { readDatabaseUrl } from "./url";

const read = (query: string, env = {}) => readDatabaseUrl(`postgres://user:password@db.example.com/main?${query}`, env);

it.each([
  ["-c search_path=hooks", "hooks", ""],
  ["-csearch_path%3Dhooks,public", "hooks,public", ""],
  ["--search-path=a,\\ b -c work_mem=8MB", "a, b", "-c work_mem=8MB"],
  ["endpoint%3Dep-cool-1 -c search_path=a -c search_path=b", "b", "endpoint=ep-cool-1"],
  ["-c work_mem=8MB", undefined, "-c work_mem=8MB"],
])("takes the search path out of options=%s", (options, searchPath, serverOptions) => {
  expect(read(`options=${options}`)).toMatchObject({ searchPath, serverOptions });
});

it("tries TLS first with another machine, and never on a Unix socket", () => {
  expect(tlsTries(read(""), "db.example.com")).toEqual([true, false]);
  expect(tlsTries(read("sslmode=require"), "/var/run/postgresql")).toEqual([false]);
});

it("takes from psql's variables only what the URL leaves unsaid", () => {
  const env = { PGSSLMODE: "verify-full", PGSSLROOTCERT: "system", PGCHANNELBINDING: "require" };
  expect(read("", env)).toMatchObject({ sslMode: "verify-full", channelBinding: "require" });
  expect(read("sslmode=disable", env)).toMatchObject({ sslMode: "disable", channelBinding: "disable" });
});

it.each([
  ["postgres://me:p%40ss,x@[::1]:6432/main?sslmode=require", { host: "::1", port: 6432, password: "p@ss,x" }],
  ["postgresql://me@/main?host=/var/run/postgresql", { host: "/var/run/postgresql", user: "me", database: "main" }],
  ["postgres://%2Ftmp/main?user=me&dbname=other", { host: "/tmp", user: "me", database: "other" }],
])("leads %s to its server", (url, server) => {
  const { host, port, user, password, database } = new Client(readDatabaseUrl(url, {}).address);
  expect({ host, port, user, password, database }).toMatchObject(server);
});

it.each([
  ["host=a.example.com,b.example.com", "only one host"],
  ["service=main", "service is not supported"],
  ["connect_timeout=soon", "whole seconds"],
  [`schema=${"a".repeat(64)}`, "up to 63 bytes"],
  ["sslnegotiation=direct&sslmode=prefer", "needs sslmode=require"],
])("refuses %s", (query, message) => {
  expect(() => read(query)).toThrow(message);
});
