import { expect, test } from "vitest";
import { forThisTest } from "@/e2e/support/for-test";
import { startInstance } from "@/e2e/support/instance";
import { startScenario } from "@/lib/cli/demo/scenario";
import { diagnoseEndpoint } from "@/lib/services/diagnosis/endpoint";
import { listEndpoints } from "@/lib/services/endpoints/list";

test("the demo's receivers bring about, through real traffic, what each is there to show", async () => {
  const instance = await forThisTest(startInstance({ dispatch: true }));
  const scenario = await startScenario(instance.runtime);
  await forThisTest({ close: scenario.stop });
  const ctx = instance.context();
  const endpoints = (await listEndpoints(ctx, { limit: 100 })).data;

  async function story(): Promise<Record<string, string[]>> {
    const seen: Record<string, string[]> = {};
    for (const { id, description } of endpoints) {
      const { health, findings, changes } = await diagnoseEndpoint(ctx, id);
      seen[description] = [health, ...findings.map(({ cause }) => cause), ...changes.map(({ field }) => field)];
    }
    return seen;
  }

  await expect.poll(story, { timeout: 60_000, interval: 1_000 }).toMatchObject({
    "Main app": ["healthy"],
    "Billing sync": ["healthy"],
    "Data warehouse": ["healthy"],
    "Large orders": ["healthy"],
    "Audit archive": ["healthy"],
    Fulfilment: expect.arrayContaining(["gateway_error"]),
    Ledger: ["failing", "secret_rotated", "secret"],
    CRM: ["failing", "auth_rejected"],
    Storefront: ["failing", "redirect"],
    "Report builder": expect.arrayContaining(["failing", "timeout"]),
    "Order desk": ["failing", "wrong_path", "url"],
    "Accounting export": expect.arrayContaining(["slow_responses"]),
    "Partner gateway": ["failing", "tls_certificate"],
    Inventory: ["disabled", "endpoint_disabled", "gateway_error"],
    "Payment reminders": ["idle", "not_subscribed"],
    "Customer portal": ["failing", "csrf_rejected"],
    "Order pipeline": ["failing", "blocked_by_order", "server_error"],
    "Revenue dashboard": expect.arrayContaining(["payload_rejected"]),
    "Marketing site": ["failing", "firewall_challenge"],
    "Staging mirror": ["disabled", "endpoint_disabled"],
    "Dispute desk": ["idle", "no_events"],
  });
}, 90_000);
