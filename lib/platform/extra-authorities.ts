import { readFileSync } from "node:fs";

const CERTIFICATE = /-----BEGIN (?:X509 )?CERTIFICATE-----[^-]+-----END (?:X509 )?CERTIFICATE-----/g;

function certificatesIn(file: string | undefined): string {
  try {
    return (file && readFileSync(file, "utf8").match(CERTIFICATE)?.join("\n")) || "";
  } catch {
    // Node has warned of this file, and trusts nothing from it.
    return "";
  }
}

/** What this process trusts through NODE_EXTRA_CA_CERTS, without any key that is in the file. Read once, as Node does. */
export const EXTRA_AUTHORITIES = certificatesIn(process.env.NODE_EXTRA_CA_CERTS);

/** Whether `authorities` has every one of this process's own, however their lines are broken. */
export function includesOwnAuthorities(authorities: string): boolean {
  const bare = (text: string) => text.replace(/\s/g, "");
  const others = bare(authorities);
  return (EXTRA_AUTHORITIES.match(CERTIFICATE) ?? []).every((own) => others.includes(bare(own)));
}
