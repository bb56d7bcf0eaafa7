import { invalidField, TollgateError } from '../../../base/errors.ts';
import type { Field } from '../../../credentials/fields.ts';
import { hostsIn, validHost } from '../../../credentials/host-fields.ts';
import type { SecretFields } from '../../../credentials/secret.ts';
import type { AuthMethod, HostField } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';

export const CLIENT_FIELDS: Field[] = [
  { name: 'client_id', label: 'Client ID', kind: 'text' },
  { name: 'client_secret', label: 'Client secret', kind: 'secret' },
];

const ANY_TENANT = 'https://login.microsoftonline.com/common/';

/** A vendor's MCP server is connected even if it takes no credential, since nothing may be sent there before that. */
export function needsNoAccount({ auth, kind }: Toolkit): boolean {
  return kind !== 'vendor_mcp' && auth.every(({ scheme }) => scheme === 'NO_AUTH');
}

/** Whether it is a sign-in that finds its own provider and client, and so needs no OAuth app. */
export function isDiscovered(method: AuthMethod): boolean {
  return method.scheme === 'OAUTH2' && method.isDiscovered === true;
}

export function directionsOf(method: AuthMethod | undefined): string {
  return method && 'directions' in method ? method.directions : '';
}

/** The toolkit's way to connect with one pasted value, if it has one. */
export function tokenMethodOf(toolkit: Toolkit): AuthMethod | undefined {
  const pasted = toolkit.auth.find((method) => credentialFieldsOf(method).length === 1);
  if (pasted || !toolkit.auth.some((method) => method.scheme === 'OAUTH2' && !method.sites)) return pasted;
  const directions = `Paste an OAuth access token for ${toolkit.name}. It works until it expires.`;
  return { scheme: 'BEARER_TOKEN', directions };
}

export function methodOf(toolkit: Toolkit, scheme: string, param?: string): AuthMethod {
  const method =
    toolkit.auth.find((each) => each.scheme === scheme) ??
    (['API_KEY', 'BEARER_TOKEN'].includes(scheme) ? tokenMethodOf(toolkit) : undefined);
  if (method) return method;
  const schemes = toolkit.auth.map((each) => each.scheme).join(', ');
  const message = `${toolkit.name} does not take ${scheme}. Use one of: ${schemes}.`;
  throw new TollgateError('invalid_request', message, { param });
}

export function fieldsOf(toolkit: Toolkit, method: AuthMethod): Field[] {
  const hostFields = (toolkit.hostFields ?? []).map((field): Field => ({ ...field, kind: 'host' }));
  return [...hostFields, ...credentialFieldsOf(method)];
}

function credentialFieldsOf(method: AuthMethod): Field[] {
  switch (method.scheme) {
    case 'BEARER_TOKEN':
      return [{ name: 'token', label: 'Token', kind: 'secret' }];
    case 'API_KEY':
      return method.keys.map(({ field, label }) => ({ name: field, label, kind: 'secret' }));
    case 'BASIC': {
      const label = method.labels?.username ?? 'User name';
      if (method.fixedPassword !== undefined) return [{ name: 'username', label, kind: 'secret' }];
      return [
        { name: 'username', label, kind: 'text' },
        { name: 'password', label: method.labels?.password ?? 'Password', kind: 'password' },
      ];
    }
    case 'S2S_OAUTH2':
      return CLIENT_FIELDS;
    default:
      return [];
  }
}

/** Microsoft refuses an app that is registered for one tenant, as a new one is, at the addresses for any tenant. */
export function atTenant(url: string, tenant: string | undefined): string {
  return tenant ? url.replace(ANY_TENANT, ANY_TENANT.replace('common', tenant)) : url;
}

export function hasTenants({ auth }: Toolkit): boolean {
  return auth.some((method) => method.scheme === 'OAUTH2' && method.authorizeUrl.startsWith(ANY_TENANT));
}

/**
 * The field that lets an account name any host at all as the one that issues its tokens. An OAuth app's secret must go
 * only to the host where that app was registered, so the app decides this field, and the account does not.
 */
export function anyHostFieldOf(
  { hostFields }: Toolkit,
  method: AuthMethod | undefined,
): HostField | undefined {
  const tokenUrl = method && 'tokenUrl' in method ? method.tokenUrl : '';
  return hostFields?.find(
    ({ name, isWholeHost, choices, endings }) =>
      isWholeHost && !choices && !endings && tokenUrl.includes(`{${name}}`),
  );
}

/** The field that a toolkit's OAuth app decides, if its server may be anyone's own. */
export function appHostFieldOf(toolkit: Toolkit): HostField | undefined {
  return toolkit.auth.map((method) => anyHostFieldOf(toolkit, method)).find(Boolean);
}

/** The server that issued an account's credential, if that may be anyone's own. */
export function appHostIn(toolkit: Toolkit, values: SecretFields): string | undefined {
  const field = appHostFieldOf(toolkit);
  return field && hostsIn([field], values)[field.name];
}

/** The host of an OAuth app, as its toolkit's field would have it. `param` is for the error. */
export function appHostOf(toolkit: Toolkit, typed: string, param: string): string {
  const field = appHostFieldOf(toolkit);
  if (field) return validHost({ ...field, name: param }, typed);
  throw invalidField(param, `has no effect: an OAuth app of ${toolkit.name} has no host. Remove it.`);
}
