import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { clientAddress } from "./client-address";

const PROXIES = ["10.0.0.0/8", "fd00::/8"];
const [HTTP, HTTPS] = ["http://hooks.example.com", "https://hooks.example.com"];

it.each([
  ["a direct caller's own header is ignored", "203.0.113.9", "198.51.100.1", "203.0.113.9"],
  ["a trusted proxy is believed", "10.0.0.2", "198.51.100.1", "198.51.100.1"],
  ["what the client put before its own address is not", "10.0.0.2", "10.9.9.9, 198.51.100.1", "198.51.100.1"],
  ["a chain of trusted proxies is followed", "fd00::2", "198.51.100.1, 10.0.0.3", "198.51.100.1"],
  ["an IPv4 peer on an IPv6 socket is still that peer", "::ffff:10.0.0.2", "2001:db8::1", "2001:db8::1"],
  ["a hop that is no address ends the walk", "10.0.0.2", "198.51.100.1, unknown", null],
  ["a proxy that forwards nothing leaves the client unknown", "10.0.0.2", undefined, null],
])("%s", (_, peer, forwardedFor, expected) => {
  expect(clientAddress(peer, forwardedFor, { publicUrl: HTTP, trustedProxies: PROXIES })).toBe(expected);
});

it.each([
  ["under HTTPS with no proxy listed is one", HTTPS, [], "8.8.4.4", undefined, null],
  ["under HTTPS in a private network is a proxy", HTTPS, PROXIES, "172.18.0.1", "198.51.100.1", null],
  ["that went round the listed proxies is a visitor", HTTPS, PROXIES, "8.8.4.4", "198.51.100.1", "8.8.4.4"],
  ["that forwards from this machine is a proxy", HTTP, [], "127.0.0.1", "198.51.100.1", null],
  ["on this machine that forwards nothing is a visitor", HTTP, [], "127.0.0.1", undefined, "127.0.0.1"],
  ["elsewhere cannot shed its address by forwarding", HTTP, [], "192.168.1.7", "198.51.100.1", "192.168.1.7"],
])("an unlisted peer %s", (_, publicUrl, trustedProxies, peer, forwardedFor, expected) => {
  expect(clientAddress(peer, forwardedFor, { publicUrl, trustedProxies })).toBe(expected);
});

it("knows the visitor under Compose, where a proxy on the host arrives from the network's gateway", () => {
  const compose = readFileSync("compose.yaml", "utf8");
  const trustedProxies = compose.match(/(?<=HOOKWELL_TRUSTED_PROXIES: )[^,]+/) ?? [];
  const gateway = compose.match(/gateway: (\S+)/)?.[1];
  expect(clientAddress(gateway, "192.0.2.9, 198.51.100.1", { publicUrl: HTTPS, trustedProxies })).toBe("198.51.100.1");
});
