import { describe, expect, it } from "vitest";
import { completeSettings, readConfiguration } from "./settings";

const SECRET = "s".repeat(32);

describe("settings", () => {
  it("are safe by default, and an empty value counts as unset", () => {
    expect(readConfiguration({ PORT: "", CRON_SECRET: " " })).toMatchObject({
      port: 3000,
      host: "127.0.0.1",
      databaseUrl: null,
      rootKey: null,
      cronSecret: null,
      allowNetworks: [],
      trustedProxies: [],
      dispatch: true,
      retentionDays: null,
      payloadRetentionDays: null,
    });
  });

  it("read lists, fractions and origins as people type them", () => {
    const configuration = readConfiguration({
      HOOKWELL_ALLOW_NETWORKS: " 10.0.0.0/8 , ::1/128,",
      HOOKWELL_RETENTION_DAYS: ".5",
      HOOKWELL_PUBLIC_URL: "https://Hooks.Example.com:443/",
    });
    expect(configuration).toMatchObject({
      allowNetworks: ["10.0.0.0/8", "::1/128"],
      retentionDays: 0.5,
      payloadRetentionDays: null,
      publicUrl: "https://hooks.example.com",
    });
  });

  it.each([
    ["PORT", "65536"],
    ["PORT", "0x50"],
    ["HOST", "http://localhost"],
    ["DATABASE_URL", "mysql://db/hookwell"],
    ["DATABASE_URL", "postgres://user:pass#word@db/hookwell"],
    ["HOOKWELL_SECRET", "too short"],
    ["HOOKWELL_ROOT_KEY", `hw_test_${SECRET}`],
    ["HOOKWELL_ALLOW_NETWORKS", "10.0.0.0/8,10.1.2.3"],
    ["HOOKWELL_TRUSTED_PROXIES", "10.0.0.0/33"],
    ["HOOKWELL_DISPATCH", "false"],
    ["HOOKWELL_PUBLIC_URL", "hooks.example.com"],
    ["HOOKWELL_PUBLIC_URL", "https://example.com/hooks"],
    ["HOOKWELL_RETENTION_DAYS", "0"],
    ["HOOKWELL_RETENTION_DAYS", "9".repeat(400)],
    ["HOOKWELL_PAYLOAD_RETENTION_DAYS", "1,5"],
    ["CRON_SECRET", "tick\u00a0tock"],
    ["HOOKWELL_LOG_LEVEL", "loud"],
  ])("refuse a bad %s by name", (name, value) => {
    expect(() => readConfiguration({ HOOKWELL_SECRET: SECRET, [name]: value })).toThrow(new RegExp(`^${name} [^\n]+$`));
  });

  it("name every fault at once, and quote no secret", () => {
    const read = () => readConfiguration({ PORT: "x", DATABASE_URL: "postgres://db/x", HOOKWELL_ROOT_KEY: "hunter2" });
    expect(read).toThrow(/^PORT .*\nHOOKWELL_ROOT_KEY .*\nHOOKWELL_SECRET is required/);
    expect(read).not.toThrow("hunter2");
  });

  it.each([
    ["127.0.0.1", "http://127.0.0.1:3000"],
    ["0.0.0.0", "http://localhost:3000"],
    ["::1", "http://[::1]:3000"],
  ])("derive the public URL from the host %s", (HOST, url) => {
    expect(completeSettings(readConfiguration({ HOST }), { databaseUrl: "", secret: SECRET }).publicUrl).toBe(url);
  });
});
