import { z } from 'zod';
import { invalidField, TollgateError } from '../../../base/errors.ts';
import { asPastedToken } from '../../../credentials/secret.ts';
import { tokenNotEnough } from '../checks.ts';
import type { ConnectRequest } from '../wire.ts';
import { type ComposioApi, resultOf } from './api.ts';
import { composioId } from './sessions.ts';

/** The schemes that need no browser, in the order of preference. */
const PASTED_SCHEMES = ['BEARER_TOKEN', 'API_KEY', 'BASIC'];

const fieldSchema = z.object({ name: z.string(), description: z.string().nullish() });
const methodSchema = z.object({
  mode: z.string(),
  fields: z.object({ connected_account_initiation: z.object({ required: z.array(fieldSchema) }) }),
});
const toolkitSchema = z.object({
  slug: z.string(),
  name: z.string(),
  auth_config_details: z.array(methodSchema).catch([]),
});
const withId = z.object({ id: composioId });
const authConfigSchema = withId.extend({ auth_scheme: z.string().nullish(), status: z.string().nullish() });

type Toolkit = z.infer<typeof toolkitSchema>;
type Method = z.infer<typeof methodSchema>;

export async function toolkitAt(api: ComposioApi, slug: string): Promise<Toolkit> {
  const reply =
    composioId.safeParse(slug).success && (await api.send('GET', `/toolkits/${slug.toLowerCase()}`));
  if (reply && ![400, 404].includes(reply.status)) return resultOf(toolkitSchema, reply);
  throw new TollgateError(
    'unknown_toolkit',
    `Composio has no toolkit ${JSON.stringify(slug.slice(0, 100))}. Check its slug.`,
  );
}

/** Undefined if one token is not enough to connect it. */
export function tokenFieldOf(toolkit: Toolkit, scheme?: string): z.infer<typeof fieldSchema> | undefined {
  const [field, another] = methodOf(toolkit, scheme)?.fields.connected_account_initiation.required ?? [];
  return another ? undefined : field;
}

/** Hands a pasted credential on to Composio, and returns the id of the account. */
export async function connectAtOnce(
  api: ComposioApi,
  workspaceId: string,
  toolkit: Toolkit,
  { token, credentials, auth_scheme, alias }: ConnectRequest,
): Promise<string> {
  const authScheme = methodOf(toolkit, auth_scheme)?.mode;
  if (!authScheme) {
    const param = auth_scheme ? 'auth_scheme' : 'token';
    throw invalidField(param, `is not a way in which Composio connects ${toolkit.name}. Use a Connect Link.`);
  }
  const values = { ...credentials };
  if (token !== undefined) {
    const field = tokenFieldOf(toolkit, authScheme);
    if (!field) throw tokenNotEnough(toolkit.name);
    values[field.name] = asPastedToken(token);
  }
  const body = {
    auth_config: { id: await authConfigFor(api, toolkit.slug, authScheme) },
    connection: { user_id: workspaceId, alias, state: { authScheme, val: { ...values, status: 'ACTIVE' } } },
  };
  return (await api.call(withId, 'POST', '/connected_accounts', { body })).id;
}

function methodOf({ auth_config_details: methods }: Toolkit, scheme: string | undefined): Method | undefined {
  const wanted = scheme ? [scheme.toUpperCase()] : PASTED_SCHEMES;
  return wanted.flatMap((each) => methods.filter(({ mode }) => mode === each))[0];
}

async function authConfigFor(api: ComposioApi, slug: string, authScheme: string): Promise<string> {
  const configs = await api.all(authConfigSchema, '/auth_configs', { toolkit_slug: slug });
  const known = configs.find(
    ({ auth_scheme, status }) => auth_scheme === authScheme && status !== 'DISABLED',
  );
  if (known) return known.id;
  const body = { toolkit: { slug }, auth_config: { type: 'use_custom_auth', authScheme, credentials: {} } };
  const created = await api.call(z.object({ auth_config: withId }), 'POST', '/auth_configs', { body });
  return created.auth_config.id;
}
