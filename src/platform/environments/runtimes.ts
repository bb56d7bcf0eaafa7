import { LRUCache } from 'lru-cache';
import { javaTrustStore } from '../../egress/java-trust-store.ts';
import { HOME_DIR, PROXY_PORT, type SandboxSpec } from '../../sandbox/driver.ts';

export type Variables = Record<string, string | number | boolean>;

const JAVA_TRUST_STORE = 'ssl/certs/java/cacerts';

/** Parsing all the public CAs takes longer than starting a sandbox. */
const trustStores = new LRUCache<string, Buffer>({ max: 4 });

const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;

const NOT_A_NAME = /^(\*|localhost|[\d.]+|\[.*\])(:\d+)?$/;

const CA_BUNDLE_UNDER_ETC = 'ssl/certs/ca-certificates.crt';
const CA_BUNDLE = `/etc/${CA_BUNDLE_UNDER_ETC}`;

/** What every sandbox needs in order to reach the proxy and trust it. An environment cannot change these. */
export const FIXED_VARIABLES: Record<string, string> = {
  HOME: HOME_DIR,
  HTTPS_PROXY: PROXY_URL,
  https_proxy: PROXY_URL,
  HTTP_PROXY: PROXY_URL,
  http_proxy: PROXY_URL,
  NODE_USE_ENV_PROXY: '1',
  SSL_CERT_FILE: CA_BUNDLE,
  NODE_EXTRA_CA_CERTS: CA_BUNDLE,
  CURL_CA_BUNDLE: CA_BUNDLE,
  GIT_SSL_CAINFO: CA_BUNDLE,
  REQUESTS_CA_BUNDLE: CA_BUNDLE,
};

/**
 * A sandbox's variables. Its `own` outrank all but FIXED_VARIABLES. Loopback means the sandbox's own, for the servers
 * that an agent starts, unless it is among `proxiedHosts`.
 */
export function sandboxVariables(own: Variables, proxiedHosts: string[] = ['*']): Record<string, string> {
  const localHosts = ['localhost', '127.0.0.1'].filter(
    (local) => !proxiedHosts.some((host) => host.split(':')[0] === local),
  );
  // Java reads none of the usual variables. Without them it reaches names, but in a pod no address or unnamed port.
  const javaProperties = {
    // Debian's Java looks here anyway. One that was downloaded has its own file.
    'javax.net.ssl.trustStore': `/etc/${JAVA_TRUST_STORE}`,
    ...(proxiedHosts.some((host) => NOT_A_NAME.test(host)) && {
      'http.proxyHost': '127.0.0.1',
      'http.proxyPort': PROXY_PORT,
      'https.proxyHost': '127.0.0.1',
      'https.proxyPort': PROXY_PORT,
      'http.nonProxyHosts': localHosts.join('|'),
      // Without it, Maven 3.9 ignores the others.
      'aether.connector.http.useSystemProperties': true,
    }),
  };
  return {
    NO_PROXY: localHosts.join(','),
    no_proxy: localHosts.join(','),
    JAVA_TOOL_OPTIONS: Object.entries(javaProperties)
      .map(([name, value]) => `-D${name}=${value}`)
      .join(' '),
    // Before version 10, .NET would start by making an empty file of 2 TB, which the limit on disk refuses.
    DOTNET_EnableWriteXorExecute: '0',
    ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name, String(value)])),
    ...FIXED_VARIABLES,
  };
}

/** The files under /etc by which programs trust the proxy's CA, and `others`. */
export function runtimeFiles(proxyCa: string, others: string[] = []): NonNullable<SandboxSpec['etcFiles']> {
  const pems = [proxyCa, ...others];
  const bundle = pems.map((pem) => `${pem.trim()}\n`).join('');
  const trustStore = trustStores.get(bundle) ?? javaTrustStore(pems);
  trustStores.set(bundle, trustStore);
  return {
    [CA_BUNDLE_UNDER_ETC]: bundle,
    [JAVA_TRUST_STORE]: trustStore,
    'chromium/policies/managed/tollgate.json': JSON.stringify({
      CACertificates: [proxyCa.replace(/-----.*?-----|\s/g, '')],
    }),
    // Chromium's own sandbox needs namespaces, which this one forbids. Debian's launcher reads this file.
    'chromium.d/tollgate': 'export CHROMIUM_FLAGS="$CHROMIUM_FLAGS --no-sandbox"\n',
  };
}
