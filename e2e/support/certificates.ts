import { isIP } from "node:net";
import { generate } from "selfsigned";

export interface Identity {
  key: string;
  cert: string;
}

interface CertificateOptions {
  /** Self-signed without one. */
  issuer?: Identity;
  authority?: boolean;
  /** Days from now. */
  valid?: [from: number, until: number];
}

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000);

/** A fresh key and a certificate for `name`. */
export async function certify(name: string, options: CertificateOptions = {}): Promise<Identity> {
  const { issuer, authority = false, valid = [-1, 90] } = options;
  const { private: key, cert } = await generate([{ name: "commonName", value: name }], {
    keyType: "ec",
    algorithm: "sha256",
    notBeforeDate: inDays(valid[0]),
    notAfterDate: inDays(valid[1]),
    ca: issuer,
    extensions: authority
      ? [{ name: "basicConstraints", cA: true, critical: true }]
      : [{ name: "subjectAltName", altNames: [isIP(name) ? { type: 7, ip: name } : { type: 2, value: name }] }],
  });
  return { key, cert };
}
