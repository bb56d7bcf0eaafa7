import { HOME_DIR, PROXY_PORT } from '../../sandbox/driver.ts';

const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;

export const CA_BUNDLE_UNDER_ETC = 'ssl/certs/ca-certificates.crt';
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

export function variablesAsText(env: Record<string, string | number | boolean>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, String(value)]));
}
