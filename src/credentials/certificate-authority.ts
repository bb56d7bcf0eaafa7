import { KeyObject, type webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import type * as X509 from '@peculiar/x509';
import { LRUCache } from 'lru-cache';
import { DAY } from '../base/clock.ts';
import type { Database } from '../base/database/database.ts';
import { withoutBrackets } from '../base/hosts.ts';
import { randomHex } from '../base/ids.ts';
import { readJson } from '../base/json.ts';
import { reveal } from './reveal.ts';
import { Secret } from './secret.ts';
import type { Vault } from './vault.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const ROW = 'certificate_authority';

interface StoredAuthority {
  certificate: string;
  /** PKCS #8, in base64. */
  key: string;
}

/** Undefined until the first start has finished. */
export async function sealedAuthority(db: Database): Promise<string | undefined> {
  const row = await db.selectFrom('installation').select('value').where('name', '=', ROW).executeTakeFirst();
  return row?.value;
}

/** Signs the certificates that the proxy shows to sandboxes. Only sandboxes trust this authority. */
export class CertificateAuthority {
  readonly pem: string;
  readonly #key: webcrypto.CryptoKey;
  /** One key for every leaf: it never leaves this process, and making keys is the slow part. */
  readonly #leafKeys: webcrypto.CryptoKeyPair;
  readonly #contexts = new LRUCache<string, SecureContext>({
    max: 1000,
    ttl: DAY,
    ignoreFetchAbort: true,
    fetchMethod: (host) => this.#issue(host),
  });

  private constructor(pem: string, key: webcrypto.CryptoKey, leafKeys: webcrypto.CryptoKeyPair) {
    this.pem = pem;
    this.#key = key;
    this.#leafKeys = leafKeys;
  }

  /** Loads the installation's CA, and makes it on the first start. Call it where no other start can run. */
  static async open(trx: Database, vault: Vault): Promise<CertificateAuthority> {
    let sealed = await sealedAuthority(trx);
    if (!sealed) {
      sealed = vault.seal(new Secret(JSON.stringify(await createAuthority())), ROW);
      await trx.insertInto('installation').values({ name: ROW, value: sealed }).execute();
    }
    const { certificate, key }: StoredAuthority = readJson(reveal(vault.open(sealed, ROW)));
    const signingKey = await crypto.subtle.importKey('pkcs8', Buffer.from(key, 'base64'), ALGORITHM, false, [
      'sign',
    ]);
    return new CertificateAuthority(certificate, signingKey, await newKeys());
  }

  contextFor(host: string): Promise<SecureContext> {
    return this.#contexts.forceFetch(withoutBrackets(host));
  }

  async #issue(host: string): Promise<SecureContext> {
    const x509 = await loadX509();
    const authority = new x509.X509Certificate(this.pem);
    const leaf = await x509.X509CertificateGenerator.create({
      ...commonFields(7 * DAY),
      subject: 'CN=Tollgate proxy',
      issuer: authority.subject,
      publicKey: this.#leafKeys.publicKey,
      signingKey: this.#key,
      extensions: [
        new x509.BasicConstraintsExtension(false, undefined, true),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
        // Python 3.13 and later refuse a certificate without both identifiers.
        await x509.SubjectKeyIdentifierExtension.create(this.#leafKeys.publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(authority.publicKey),
      ],
    });
    const key = KeyObject.from(this.#leafKeys.privateKey).export({ type: 'pkcs8', format: 'pem' });
    return createSecureContext({ cert: leaf.toString('pem'), key });
  }
}

/** The library has 200 modules, and most commands sign nothing. */
async function loadX509(): Promise<typeof X509> {
  await import('reflect-metadata');
  return import('@peculiar/x509');
}

async function createAuthority(): Promise<StoredAuthority> {
  const x509 = await loadX509();
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    ...commonFields(30 * 365 * DAY),
    name: `CN=Tollgate sandbox CA ${randomHex(8)}`,
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const key = Buffer.from(await crypto.subtle.exportKey('pkcs8', keys.privateKey)).toString('base64');
  return { certificate: `${certificate.toString('pem')}\n`, key };
}

function newKeys(): Promise<webcrypto.CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

/** Dates come from the system's time, not the injected clock, because clients check them against the system's. */
function commonFields(lifetime: number): X509.X509CertificateCreateParamsBase {
  return {
    serialNumber: `01${randomHex(30)}`,
    notBefore: new Date(Date.now() - DAY),
    notAfter: new Date(Date.now() + lifetime),
    signingAlgorithm: ALGORITHM,
  };
}
