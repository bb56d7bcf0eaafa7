import 'reflect-metadata';
import { KeyObject } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

const signingAlgorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const keys = await crypto.subtle.generateKey(signingAlgorithm, true, ['sign', 'verify']);
const notBefore = new Date(Date.now() - 3_600_000);

const authority = await x509.X509CertificateGenerator.createSelfSigned({
  name: 'CN=Test CA',
  keys,
  notBefore,
  signingAlgorithm,
  extensions: [new x509.BasicConstraintsExtension(true, 0, true)],
});

/** The CA of the servers that stand in for public hosts. Tollgate trusts it; a sandbox does not. */
export const TEST_CA = authority.toString('pem');

const certificates = new Map();

export function certificateFor(host) {
  if (!certificates.has(host)) certificates.set(host, issue(host));
  return certificates.get(host);
}

async function issue(host) {
  const leafKeys = await crypto.subtle.generateKey(signingAlgorithm, true, ['sign', 'verify']);
  const leaf = await x509.X509CertificateGenerator.create({
    subject: `CN=${host}`,
    issuer: authority.subject,
    publicKey: leafKeys.publicKey,
    signingKey: keys.privateKey,
    notBefore,
    signingAlgorithm,
    extensions: [
      new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
    ],
  });
  return {
    cert: leaf.toString('pem'),
    key: KeyObject.from(leafKeys.privateKey).export({ type: 'pkcs8', format: 'pem' }),
  };
}
