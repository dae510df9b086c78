import type { DatabaseClient } from "@/lib/db/connect/database-client";
import { separateSchemaCure } from "@/lib/db/connect/schema";
import { secretFits } from "@/lib/db/secret-fit";
import { createCipher } from "@/lib/platform/cipher";
import { OperatorError } from "@/lib/platform/operator-error";

export async function checkSecret(client: DatabaseClient, secret: string): Promise<void> {
  if (await secretFits(client, createCipher(secret).keyId)) return;
  // Tables outside the chosen schema may be another installation's.
  if (client.session.inPlaceOf) {
    throw new OperatorError(`HOOKWELL_SECRET does not fit. ${separateSchemaCure(client.session)}`);
  }
  throw new OperatorError(
    "HOOKWELL_SECRET does not fit this database, whose secrets were encrypted with another. Set it to the value the " +
      "database was created with. A generated one is in the file `secret` of the data folder where it began.",
  );
}
