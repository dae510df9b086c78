interface DemoType {
  description: string;
  firesWhen: string;
  /** How often it is published, against the others. */
  weight: number;
  make(serial: number): { reference: string; data: Record<string, string | number | object> };
}

const PLANS = ["starter", "team", "business"];
const cents = (serial: number) => 1_900 + ((serial * 7_919) % 48_000);
const customerOf = (serial: number) => `cus_${1_000 + ((serial * 37) % 400)}`;

function invoice(serial: number, more: Record<string, string>): ReturnType<DemoType["make"]> {
  const id = `INV-${20_000 + serial}`;
  return { reference: id, data: { id, customer: customerOf(serial), amount: cents(serial), currency: "EUR", ...more } };
}

function order(serial: number, more: Record<string, string | object>): ReturnType<DemoType["make"]> {
  const id = `ORD-${70_000 + Math.floor(serial / 12)}`;
  return { reference: id, data: { id, customer: customerOf(serial), total: cents(serial), currency: "EUR", ...more } };
}

/** The events of a made-up shop. */
export const CATALOGUE: Record<string, DemoType> = {
  "invoice.paid": {
    description: "An invoice was paid in full.",
    firesWhen: "The payment provider confirms the charge, usually within a minute of checkout.",
    weight: 3,
    make: (serial) => invoice(serial, { status: "paid", method: "card" }),
  },
  "invoice.payment_failed": {
    description: "A charge for an invoice was declined.",
    firesWhen: "Each time a charge is declined, also on later tries.",
    weight: 1,
    make: (serial) => invoice(serial, { status: "open", declineCode: "insufficient_funds" }),
  },
  "order.created": {
    description: "A customer placed an order.",
    firesWhen: "Checkout completes. Drafts do not count.",
    weight: 3,
    make: (serial) => order(serial, { lines: [{ sku: `SKU-${100 + (serial % 40)}`, quantity: 1 + (serial % 3) }] }),
  },
  "order.shipped": {
    description: "An order left the warehouse.",
    firesWhen: "The carrier scans the first parcel.",
    weight: 2,
    make: (serial) => order(serial, { trackingNumber: `TRK${900_000 + serial}` }),
  },
  "customer.updated": {
    description: "A customer's details changed.",
    firesWhen: "The name, email or address is edited.",
    weight: 1,
    make: (serial) => ({ reference: customerOf(serial), data: { id: customerOf(serial), changed: ["address"] } }),
  },
  "subscription.renewed": {
    description: "A subscription began a new period.",
    firesWhen: "At the start of each billing period, once it is paid for.",
    weight: 1,
    make: (serial) => ({
      reference: `sub_${5_000 + serial}`,
      data: { id: `sub_${5_000 + serial}`, customer: customerOf(serial), plan: PLANS[serial % PLANS.length] ?? "" },
    }),
  },
  "dispute.opened": {
    description: "A customer disputed a charge.",
    firesWhen: "The bank reports a chargeback, which can be weeks after the payment.",
    weight: 0,
    make: (serial) => invoice(serial, { reason: "product_not_received" }),
  },
};
