import type { Toolkit } from '../../toolkit/toolkit.ts';

const ANY_TENANT = 'https://login.microsoftonline.com/common/';

/** Microsoft refuses an app that is registered for one tenant, as a new one is, at the addresses for any tenant. */
export function atTenant(url: string, tenant: string | undefined): string {
  return tenant ? url.replace(ANY_TENANT, ANY_TENANT.replace('common', tenant)) : url;
}

export function hasTenants({ auth }: Toolkit): boolean {
  return auth.some((method) => method.scheme === 'OAUTH2' && method.authorizeUrl.startsWith(ANY_TENANT));
}
