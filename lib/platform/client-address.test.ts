import { expect, it } from "vitest";
import { clientAddress } from "./client-address";

const PROXIES = ["10.0.0.0/8", "fd00::/8"];

it.each([
  ["a direct caller's own header is ignored", "203.0.113.9", "198.51.100.1", "203.0.113.9"],
  ["a trusted proxy is believed", "10.0.0.2", "198.51.100.1", "198.51.100.1"],
  ["what the client put before its own address is not", "10.0.0.2", "10.9.9.9, 198.51.100.1", "198.51.100.1"],
  ["a chain of trusted proxies is followed", "fd00::2", "198.51.100.1, 10.0.0.3", "198.51.100.1"],
  ["an IPv4 peer on an IPv6 socket is still that peer", "::ffff:10.0.0.2", "2001:db8::1", "2001:db8::1"],
  ["a hop that is no address ends the walk", "10.0.0.2", "198.51.100.1, unknown", "10.0.0.2"],
  ["a proxy that forwards nothing is the client", "10.0.0.2", undefined, "10.0.0.2"],
])("%s", (_, peer, forwardedFor, expected) => {
  expect(clientAddress(peer, forwardedFor, PROXIES)).toBe(expected);
});
