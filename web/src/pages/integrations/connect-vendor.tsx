import type { ReactNode } from 'react';
import { ApiError } from '../../../../src/client/api-error.ts';
import { Upload } from '../../../../src/client/calls.ts';
import { connectIfOpen } from '../../../../src/client/open-server.ts';
import { addressOf } from '../../../../src/client/transport.ts';
import type { NextStep } from '../../../../src/engine/accounts/links/routes.ts';
import type { ToolkitDetails } from '../../../../src/engine/composio/catalog-wire.ts';
import { api, SERVER_URL } from '../../api.ts';
import { Section } from '../../components/page.tsx';
import { Problem } from '../../components/states.tsx';
import { useAction, useGet } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { returnUrl } from './accounts.tsx';
import { CONNECT, WithCredential } from './connect.tsx';
import { OAuthApp } from './oauth-app.tsx';

const OWN_LINKS = `${SERVER_URL}/link/`;

/** The accounts of a vendor's MCP server. Its sign-in needs no OAuth app, so one is offered only if the vendor asks. */
export function VendorAccounts({
  toolkit,
  children,
}: {
  toolkit: ToolkitDetails;
  children: ReactNode;
}): ReactNode {
  const { slug, auth_schemes } = toolkit;
  const { kind, person } = useViewer();
  const isAdmin = kind !== 'member';
  const registration = useGet('GET /v1/toolkits/{slug}/oauth_app', { slug }, { enabled: isAdmin }).data;
  const connect = useAction((personal: boolean) => connectVendor(toolkit, personal));
  const code = connect.error instanceof ApiError && connect.error.code;
  const takesKey = !['OAUTH2', 'NO_AUTH'].includes(auth_schemes[0] ?? '');
  const leadsWithKey = takesKey || code === 'token_rejected';
  const isBusy = connect.isPending || connect.data === 'leaving';
  const actions = (
    <>
      {registration && (code === 'oauth_app_missing' || registration.registered?.auth_config_id) && (
        <OAuthApp registration={registration} />
      )}
      <WithCredential toolkit={toolkit} look={leadsWithKey ? 'primary' : undefined} onDone={connect.reset} />
      {isAdmin && person && (
        <button type="button" disabled={isBusy} onClick={() => connect.mutate(true)}>
          Connect for me alone
        </button>
      )}
      <button
        type="button"
        className={leadsWithKey ? undefined : 'primary'}
        disabled={isBusy}
        aria-busy={isBusy}
        onClick={() => connect.mutate(!isAdmin)}
      >
        {takesKey ? 'Try its sign-in' : 'Connect'}
      </button>
    </>
  );
  return (
    <Section title="Accounts" actions={actions}>
      <Problem error={connect.error} />
      {children}
    </Section>
  );
}

async function connectVendor(toolkit: ToolkitDetails, personal: boolean): Promise<'connected' | 'leaving'> {
  const path = { toolkit: toolkit.slug };
  if (await connectIfOpen(toolkit, (request) => api.call(CONNECT, path, { ...request, personal })))
    return 'connected';
  const link = await api.call(CONNECT, path, { personal, callback_url: returnUrl(toolkit.slug) });
  try {
    location.assign(await signInAddressOf(link.redirect_url as string));
    return 'leaving';
  } catch (error) {
    await api.call('DELETE /v1/integrations/composio/{account_id}', { account_id: link.account_id });
    throw error;
  }
}

/** Submits the link's own form, which ties the sign-in to this browser. A link at another origin shows its page. */
async function signInAddressOf(link: string): Promise<string> {
  if (!link.startsWith(OWN_LINKS)) return link;
  const form = new Upload(new Blob(['scheme=OAUTH2']), 'application/x-www-form-urlencoded');
  const address = addressOf('POST /link/{token}', { token: link.slice(OWN_LINKS.length) });
  const next = await api.callUnchecked<NextStep>(...address, form);
  if ('code' in next) throw new ApiError(next.code, next.message);
  return next.location ?? link;
}
