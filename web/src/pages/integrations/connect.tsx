import type { ReactNode } from 'react';
import type { AuthField, ToolkitDetails } from '../../../../src/engine/composio/catalog-wire.ts';
import { api } from '../../api.ts';
import { FormButton } from '../../components/dialog.tsx';
import { Field, Select, type Values } from '../../components/form.tsx';
import { toast } from '../../components/toast.tsx';
import { useGet } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { returnUrl } from './accounts.tsx';
import { leadsWithOAuthApp, OAuthApp } from './oauth-app.tsx';
import { WhoseField } from './whose.tsx';

type TokenField = Pick<
  AuthField,
  'name' | 'displayName' | 'description' | 'is_secret' | 'default' | 'choices'
>;

export const CONNECT = 'POST /v1/integrations/composio/{toolkit}/connect';

const TOKEN: TokenField = { name: 'token', displayName: 'Token', description: '', is_secret: true };

const ALIAS = (
  <Field name="alias" label="Alias" placeholder="work" hint="Tells several accounts of one app apart." />
);

/** Every way in which a toolkit can be connected. */
export function Connect({ toolkit }: { toolkit: ToolkitDetails }): ReactNode {
  return toolkit.auth_schemes.includes('OAUTH2') ? (
    <WithOAuth toolkit={toolkit} />
  ) : (
    <WithCredential toolkit={toolkit} look="primary" />
  );
}

function WithOAuth({ toolkit }: { toolkit: ToolkitDetails }): ReactNode {
  const { slug, name } = toolkit;
  const mayRegister = useViewer().kind !== 'member';
  const registration = useGet('GET /v1/toolkits/{slug}/oauth_app', { slug }, { enabled: mayRegister }).data;
  const app = useGet('GET /v1/integrations/composio/{toolkit}', { toolkit: slug }).data;
  if (!(mayRegister ? registration : app)) return null;
  const hasApp = registration ? registration.registered !== null : app?.has_oauth_app;

  async function openLink({ alias, whose }: Values): Promise<void> {
    const request = { alias, personal: whose === 'personal', callback_url: returnUrl(slug) };
    const link = await api.call(CONNECT, { toolkit: slug }, request);
    location.assign(link.redirect_url as string);
  }

  return (
    <>
      {registration && <OAuthApp registration={registration} />}
      <WithCredential
        toolkit={toolkit}
        look={hasApp || (registration && leadsWithOAuthApp(registration)) ? undefined : 'primary'}
      />
      {hasApp && (
        <FormButton
          label="Connect with OAuth"
          title={`Connect ${name}`}
          verb="Continue"
          look="primary"
          action={openLink}
        >
          <p>You will see what access is asked for, and then agree to it at {name}.</p>
          <WhoseField />
          {ALIAS}
        </FormButton>
      )}
    </>
  );
}

export function WithCredential({
  toolkit,
  look,
  onDone,
}: {
  toolkit: ToolkitDetails;
  look: 'primary' | undefined;
  onDone?(): void;
}): ReactNode {
  const { slug, name, auth_config_details: methods } = toolkit;
  const directions = useGet('GET /v1/integrations/composio/{toolkit}', { toolkit: slug }).data
    ?.token_directions;
  const fieldsOf = (method: (typeof methods)[number] | undefined): TokenField[] => {
    const { optional = [], required = [] } = method?.fields.connected_account_initiation ?? {};
    return [...optional, ...required];
  };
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
      action={async ({ alias, whose, ...credentials }) => {
        const { unchecked, status_reason } = await api.call(
          CONNECT,
          { toolkit: slug },
          {
            alias,
            personal: whose === 'personal',
            credentials: credentials as Record<string, string>,
            auth_scheme,
            verify: true,
          },
        );
        if (unchecked) toast(`${status_reason}`, 'warn');
        onDone?.();
      }}
    >
      {(directions || pasted?.directions) && <p>{directions || pasted?.directions}</p>}
      {fields.map(({ name, displayName, description, is_secret, default: value, choices }) =>
        choices ? (
          <Select
            key={name}
            name={name}
            label={displayName}
            defaultValue={value}
            options={choices.map((choice) => [choice, choice])}
            required
          />
        ) : (
          <Field
            defaultValue={value}
            key={name}
            name={name}
            label={displayName}
            type={is_secret ? 'password' : 'text'}
            hint={description !== displayName && description}
            required={displayName !== 'Password'}
          />
        ),
      )}
      <WhoseField />
      {ALIAS}
    </FormButton>
  );
}
