import type { ReactNode } from 'react';
import type { AuthConfig } from '../../../../src/engine/composio/auth-configs.ts';
import type { AuthField, ToolkitDetails } from '../../../../src/engine/composio/catalog-wire.ts';
import { api, SERVER_URL, url } from '../../api.ts';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { Field, type Values } from '../../components/form.tsx';
import { toast } from '../../components/toast.tsx';
import { Copyable } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { useGet, useWholeList } from '../../queries.ts';
import { returnUrl } from './accounts.tsx';

type TokenField = Pick<AuthField, 'name' | 'displayName' | 'description' | 'is_secret'>;

const CONNECT = 'POST /v1/integrations/composio/{toolkit}/connect';

const TOKEN: TokenField = { name: 'token', displayName: 'Token', description: '', is_secret: true };

const ALIAS = (
  <Field name="alias" label="Alias" placeholder="work" hint="Tells several accounts of one app apart." />
);

/** Every way in which a toolkit can be connected. */
export function Connect({ toolkit }: { toolkit: ToolkitDetails }): ReactNode {
  const { slug, name } = toolkit;
  const configs = useWholeList('GET /api/v3.1/auth_configs', {
    toolkit_slug: slug,
    is_composio_managed: false,
  }).data;
  const ownApp = configs?.find(({ auth_scheme }) => auth_scheme === 'OAUTH2');
  const hasApp = ownApp !== undefined || toolkit.composio_managed_auth_schemes.includes('OAUTH2');
  if (!configs) return null;

  async function openLink({ alias }: Values): Promise<void> {
    const link = await api.call(CONNECT, { toolkit: slug }, { alias, callback_url: returnUrl(slug) });
    location.assign(link.redirect_url as string);
  }

  return (
    <>
      {toolkit.auth_schemes.includes('OAUTH2') && <OAuthApp toolkit={toolkit} saved={ownApp} />}
      {ownApp && (
        <ConfirmButton
          label="Remove"
          subject="the OAuth app"
          dependentsOf={['GET /api/v3.1/auth_configs/{id}/dependents', { id: ownApp.id }]}
          action={() => removeApp(ownApp)}
        >
          The accounts that were connected through it ({ownApp.no_of_connections}) are deleted with it, and{' '}
          {name} is asked to revoke their tokens.
        </ConfirmButton>
      )}
      <WithCredential toolkit={toolkit} look={hasApp ? undefined : 'primary'} />
      {hasApp && (
        <FormButton
          label="Connect with OAuth"
          title={`Connect ${name}`}
          verb="Continue"
          look="primary"
          action={openLink}
        >
          <p>You will see what access is asked for, and then agree to it at {name}.</p>
          {ALIAS}
        </FormButton>
      )}
    </>
  );
}

function WithCredential({
  toolkit,
  look,
}: {
  toolkit: ToolkitDetails;
  look: 'primary' | undefined;
}): ReactNode {
  const { slug, name, auth_config_details: methods } = toolkit;
  const directions = useGet('GET /v1/integrations/composio/{toolkit}', { toolkit: slug }).data
    ?.token_directions;
  const fieldsOf = (method: (typeof methods)[number] | undefined): TokenField[] =>
    method?.fields.connected_account_initiation.required ?? [];
  const pasted = methods.find(({ mode }) => !['OAUTH2', 'NO_AUTH'].includes(mode));
  // An app that has only OAuth still takes an access token that was made elsewhere.
  const fields = pasted ? fieldsOf(pasted) : [...fieldsOf(methods[0]), TOKEN];
  const auth_scheme = pasted?.mode ?? 'BEARER_TOKEN';
  return (
    <FormButton
      label="Connect with a token"
      title={`Connect ${name}`}
      verb="Connect"
      look={look}
      action={async ({ alias, ...credentials }) => {
        const { unchecked, status_reason } = await api.call(
          CONNECT,
          { toolkit: slug },
          {
            alias,
            credentials: credentials as Record<string, string>,
            auth_scheme,
            verify: true,
          },
        );
        if (unchecked) toast(`${status_reason}`, 'warn');
      }}
    >
      {directions && <p>{directions}</p>}
      {fields.map(({ name, displayName, description, is_secret }) => (
        <Field
          key={name}
          name={name}
          label={displayName}
          type={is_secret ? 'password' : 'text'}
          hint={description !== displayName && description}
          required={name !== 'password'}
        />
      ))}
      {ALIAS}
    </FormButton>
  );
}

function OAuthApp({
  toolkit: { slug, name, auth_config_details },
  saved,
}: {
  toolkit: ToolkitDetails;
  saved: AuthConfig | undefined;
}): ReactNode {
  const hasTenants = auth_config_details.some(({ fields }) =>
    fields.auth_config_creation.optional.some((field) => field.name === 'tenant'),
  );
  const save = (credentials: Values): Promise<unknown> =>
    saved
      ? api.call('PATCH /api/v3.1/auth_configs/{id}', { id: saved.id }, { credentials })
      : api.call(
          'POST /api/v3.1/auth_configs',
          {},
          {
            toolkit: { slug },
            auth_config: { type: 'use_custom_auth', authScheme: 'OAUTH2', credentials },
          },
        );
  return (
    <FormButton label={saved ? 'Edit OAuth app' : 'Set up OAuth app'} verb="Save" action={save}>
      <p>Register an OAuth app at {name}, with this redirect URI:</p>
      <Copyable text={SERVER_URL + url`/connect/${slug}/callback`} />
      <Field name="client_id" label="Client ID" defaultValue={saved?.credentials.client_id} required />
      <Field
        name="client_secret"
        label="Client secret"
        type="password"
        hint={saved ? 'Leave it empty to keep the present one.' : 'Leave it empty only for a public client.'}
      />
      {hasTenants && (
        <Field
          name="tenant"
          label="Tenant"
          defaultValue={saved?.credentials.tenant}
          hint='The directory (tenant) ID of a single-tenant app, or "common" for an app of any tenant.'
          required
        />
      )}
      <Field
        name="scopes"
        label="Scopes"
        hint="Separated by commas. Without any, it asks for those that the tools need."
      />
    </FormButton>
  );
}

async function removeApp({ id }: AuthConfig): Promise<void> {
  const { accounts_revoked, not_revoked } = await api.call('DELETE /api/v3.1/auth_configs/{id}', { id });
  const left = Array.from(
    Map.groupBy(not_revoked, ({ message }) => message),
    ([message, accounts]) =>
      ` Not revoked: ${accounts.map((each) => each.user_name ?? each.account_id).join(', ')}. ${message}`,
  );
  const revoked =
    accounts_revoked > 0 ? ` The tokens of ${count(accounts_revoked, 'account')} were revoked.` : '';
  toast(`Removed.${revoked}${left.join('')}`, left.length > 0 ? 'warn' : 'good');
}
