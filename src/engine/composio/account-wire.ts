import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { readJson } from '../../base/json.ts';
import { unsupported } from '../../base/validation.ts';
import { type Link, type LinkParts, linksOf } from '../accounts/links/links.ts';
import type { AccountRow, AuthConfigRow } from '../accounts/rows.ts';

/** The SDK drops the state of an account that lacks these. */
const REDACTED_FIELDS: Record<string, string[]> = {
  OAUTH2: ['access_token'],
  S2S_OAUTH2: ['access_token'],
  BEARER_TOKEN: ['token'],
  API_KEY: ['api_key'],
  BASIC: ['username', 'password'],
};

export const NOT_SHARED = z
  .object({ account_type: unsupported('An account belongs to one user.', 'PRIVATE') })
  .optional();

export const linkSchema = z
  .object({
    link_token: z.string(),
    redirect_url: z.string(),
    expires_at: z.string(),
    connected_account_id: z.string(),
  })
  .meta({ id: 'ConnectLink' });

export const accountSchema = z
  .looseObject({
    id: z.string(),
    user_id: z.string(),
    alias: z.string().nullable(),
    toolkit: z.object({ slug: z.string() }),
    status: z.string(),
    status_reason: z.string().nullable(),
    is_default: z.boolean().describe("Its user's calls that name no account act as this one"),
    created_at: z.string(),
    state: z.object({
      authScheme: z.string(),
      val: z.looseObject({ status: z.string(), redirectUrl: z.string().optional() }),
    }),
  })
  .meta({ id: 'ConnectedAccount' });

export type ConnectedAccount = z.infer<typeof accountSchema>;

export function presentLink({ token, url, expiresAt, account }: Link): z.infer<typeof linkSchema> {
  return {
    link_token: token,
    redirect_url: url,
    expires_at: isoTime(expiresAt),
    connected_account_id: account.id,
  };
}

export async function presentAccounts(parts: LinkParts, accounts: AccountRow[]): Promise<ConnectedAccount[]> {
  if (accounts.length === 0) return [];
  const configIds = [...new Set(accounts.map(({ auth_config_id }) => auth_config_id))];
  const configs = await parts.db
    .selectFrom('auth_configs')
    .selectAll()
    .where('id', 'in', configIds)
    .execute();
  const waiting = accounts.filter(({ status }) => status === 'INITIATED');
  const links = await linksOf(parts, waiting);
  return accounts.map((account) => {
    const config = configs.find(({ id }) => id === account.auth_config_id);
    return present(account, config, links.find((link) => link.account === account)?.url);
  });
}

function present(account: AccountRow, config: AuthConfigRow | undefined, redirectUrl = ''): ConnectedAccount {
  const { id, user_id, alias, auth_scheme, status, status_reason, scopes, user_info } = account;
  const val = {
    status,
    ...(status === 'INITIATED' && { redirectUrl }),
    ...Object.fromEntries((REDACTED_FIELDS[auth_scheme] ?? []).map((name) => [name, 'REDACTED'])),
    ...(scopes && { scope: readJson(scopes).join(' ') }),
  };
  return {
    id,
    user_id,
    alias,
    word_id: null,
    toolkit: { slug: account.toolkit },
    auth_config: {
      id: account.auth_config_id,
      auth_scheme,
      is_composio_managed: config?.is_managed === 1,
      is_disabled: config?.is_enabled === 0,
    },
    status,
    status_reason,
    is_disabled: status === 'INACTIVE',
    is_default: account.is_default === 1,
    created_at: isoTime(account.created_at),
    updated_at: isoTime(account.updated_at),
    state: { authScheme: auth_scheme, val },
    data: user_info ? { user_info: readJson(user_info) } : {},
    params: {},
  };
}
