import { endpointOf } from '../../base/hosts.ts';
import { publicRegistryOf } from '../../egress/registries.ts';
import { isRegistryName } from '../../egress/registry-hosts.ts';
import { areValidSettings } from '../../server/environment-advice.ts';

/** Some registries put the token in the path: after one of these words, or as a long run of mixed characters. */
const TOKEN_IN_PATH = /\/(t|auth|priv|token)\/|\/(?=[^/]*\d)(?=[^/]*[a-z])[^/]*[a-z\d]{12}/i;
const HAS_TOKEN_FIRST = /(^|\.)(fury\.io|cloudsmith\.io)$/;

/** A registry as environment.toml names it, with no credential. Undefined if that cannot be made sure of. */
export function registryEntry(address: string): string | undefined {
  if (isRegistryName(address)) return address;
  const url = URL.parse(address);
  if (!url || !areValidSettings({ network: { registries: [url.origin + url.pathname] } })) return undefined;
  const known = publicRegistryOf({ endpoint: endpointOf(url), path: url.pathname });
  if (known) return known;
  const mayHoldToken = TOKEN_IN_PATH.test(url.pathname) || HAS_TOKEN_FIRST.test(url.hostname);
  return mayHoldToken ? undefined : url.origin + url.pathname;
}

/** Where a git remote is cloned from over HTTPS, with no credential. Undefined for a folder, or an alias of ssh's. */
export function cloneUrl(remote: string): string | undefined {
  const url = URL.parse(remote.includes('://') ? remote : `ssh://${remote.replace(/:\/?/, '/')}`);
  if (!url || url.pathname.length < 2) return undefined;
  if (['http:', 'https:'].includes(url.protocol)) return url.origin + url.pathname;
  const host = url.hostname.replace(/^(ssh|altssh)\./, '');
  const isHostName = /^[\w-]+(\.[\w-]+)*\.[a-z]+$/i.test(host);
  return isHostName && remote.includes(':') ? `https://${host}${url.pathname}` : undefined;
}
