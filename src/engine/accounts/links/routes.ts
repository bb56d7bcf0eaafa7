import { invalidField, TollgateError } from '../../../base/errors.ts';
import { digest } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { hostsIn } from '../../../credentials/host-fields.ts';
import { hideTexts } from '../../../credentials/secret.ts';
import type { Browser } from '../../../tenancy/browser/browser.ts';
import { pageRoute, redirect, type View } from '../../../tenancy/browser/page.ts';
import { workspaceName } from '../../../tenancy/workspaces.ts';
import type { HostField } from '../../toolkit/auth.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { registeredAs, scopesOf } from '../auth/oauth-app.ts';
import { connectionFrom } from '../connect.ts';
import { type Identified, identified } from '../identify.ts';
import type { LinkRow } from '../rows.ts';
import { scopesToKeep } from '../shared-grants.ts';
import { closeLink, deadLink, findLink, urlOf } from './links.ts';
import { requireEnabled } from './new-link.ts';
import {
  abandonFlow,
  finishFlow,
  flowFor,
  type OAuthFlowParts,
  spendFlow,
  startFlow,
  type Tap,
  untilFlowEnds,
} from './oauth-flow.ts';
import { type FailedTry, formPage, type OpenLink, outcomePage } from './pages.ts';
import { CannotCheck, checkRenewal } from './renewal.ts';
import { admitVisitor, type VisitorParts } from './visitor.ts';

type LinkRouteParts = OAuthFlowParts &
  VisitorParts &
  Parts<'accounts' | 'catalogs' | 'cipher' | 'log' | 'notifier' | 'stop'>;

/** The answer to a link's form for the dashboard, whose script can read neither a page nor a redirect to another site. */
export type NextStep = { location: string | null } | Pick<TollgateError, 'code' | 'message'>;

/** The pages behind a Connect Link. The link's token is all that most of them need. */
export function linkRoutes(parts: LinkRouteParts) {
  return [
    pageRoute(parts, {
      method: 'GET',
      path: '/link/{token}',
      name: 'showConnectLink',
      summary: 'The page of a Connect Link',
      async handle({ params, browser }) {
        const opened = await open(parts, await findLink(parts, { id: digest(params.token) }));
        if (opened.link.used_by !== null) throw deadLink();
        const admitted = await admitVisitor(parts, opened, browser);
        return 'link' in admitted ? formView(admitted, browser) : admitted;
      },
    }),
    pageRoute(parts, {
      method: 'POST',
      path: '/link/{token}',
      name: 'useConnectLink',
      summary: 'Connect with a pasted credential, or start OAuth',
      async handle({ params, browser, form }) {
        const opened = await open(parts, await findLink(parts, { id: digest(params.token) }));
        const tap = tapOf(browser, form);
        if (opened.link.used_by !== null) return outcomeFor(parts, opened, tap);
        const admitted = await admitVisitor(parts, opened, browser);
        if (!('link' in admitted)) return admitted;
        if (browser.isDashboard) return Response.json(await nextStepOf(accept(parts, admitted, tap, form)));
        try {
          return await accept(parts, admitted, tap, form);
        } catch (error) {
          return formWithError(withTypedHosts(opened, form), browser, error);
        }
      },
    }),
    pageRoute(parts, {
      method: 'GET',
      path: '/connect/{toolkit}/callback',
      name: 'finishOAuth',
      summary: "The redirect URI to register in a toolkit's OAuth app",
      async handle({ params, browser, query }) {
        const link = await findLink(parts, { state_hash: digest(query.get('state') ?? '') });
        const opened = await open(parts, link);
        const way = opened.ways.find(({ method }) => method.scheme === 'OAUTH2');
        if (way?.method.scheme !== 'OAUTH2' || registeredAs(parts, way) !== params.toolkit) throw deadLink();
        const oauth = { ...way, method: way.method };
        const flow = flowFor(parts, link, browser.id);
        // The browser may have changed hands since it began the flow.
        const admitted = await admitVisitor(parts, opened, browser);
        if (!('link' in admitted)) return admitted;
        const answered = await parts.stop.finishFirst(async () => {
          if (!(await spendFlow(parts, link, flow))) return undefined;
          try {
            return await conclude(parts, admitted, flow.tap, await finishFlow(parts, oauth, flow, query));
          } catch (error) {
            if (error instanceof TollgateError) await abandonFlow(parts, link, error.message);
            return formWithError(opened, browser, error);
          }
        });
        if (answered) return answered;
        const { used_by, problem } = await untilFlowEnds(parts, link);
        if (used_by !== null) return outcomeFor(parts, opened, flow.tap);
        return formWithError(opened, browser, new TollgateError('token_rejected', `${problem}`));
      },
    }),
  ];
}

async function open(parts: LinkRouteParts, link: LinkRow): Promise<OpenLink> {
  const workspaceId = link.workspace_id;
  const account = await parts.accounts.reread(link.account_id);
  const config = await parts.authConfigs.get(workspaceId, account.auth_config_id);
  const toolkit = (await parts.catalogs.of(workspaceId)).toolkit(account.toolkit);
  requireEnabled(config);
  const narrowed: string[] | undefined = readJson(link.scopes ?? 'null') ?? undefined;
  const keptScopes = await scopesToKeep(parts, toolkit, account);
  const ways = parts.authConfigs.methodsOf(config, toolkit, narrowed).map((method) => {
    const way = { toolkit, config, scopes: link.scopes, keptScopes };
    return { ...way, method, asksFor: 'scopes' in method ? scopesOf(parts, { ...way, method }) : [] };
  });
  return {
    link,
    path: new URL(urlOf(parts, link)).pathname,
    account,
    toolkit,
    ways,
    hosts: hostsIn(shownHostFields(toolkit), parts.accounts.valuesOf(account)),
    workspaceName: await workspaceName(parts.db, workspaceId),
  };
}

function formView(opened: OpenLink, browser: Browser, failedTry?: FailedTry): View {
  const content = formPage(opened, browser, failedTry);
  return { title: `Connect ${opened.toolkit.name}`, content };
}

function formWithError(opened: OpenLink, browser: Browser, error: unknown): View {
  if (!(error instanceof TollgateError) || error.code === 'not_found') throw error;
  const failedTry = { problem: error.message, maySkipCheck: error instanceof CannotCheck };
  return { ...formView(opened, browser, failedTry), status: error.status };
}

/** If a host went back to its default, the next try would send the token there. */
function withTypedHosts(opened: OpenLink, form: URLSearchParams): OpenLink {
  const typed = shownHostFields(opened.toolkit).flatMap(({ name }) =>
    form.getAll(`field.${name}`).map((value) => [name, value]),
  );
  return { ...opened, hosts: { ...opened.hosts, ...Object.fromEntries(typed) } };
}

/** An import chooses the names of its fields, and could name a token. */
function shownHostFields({ kind, hostFields = [] }: Toolkit): HostField[] {
  return kind === 'imported' ? [] : hostFields;
}

function tapOf(browser: Browser, form: URLSearchParams): Tap {
  return {
    id: digest(`${browser.id} ${form}`),
    browser: digest(browser.id),
    isInsisting: form.has('insist'),
  };
}

async function accept(
  parts: LinkRouteParts,
  opened: OpenLink,
  tap: Tap,
  form: URLSearchParams,
): Promise<View | Response> {
  const way = opened.ways.find(({ method }) => method.scheme === form.get('scheme'));
  if (!way) throw invalidField('scheme', 'is not one that this link offers. Use the form below.');
  const fields = [...form].filter(([name]) => name.startsWith('field.'));
  const typed = hideTexts(Object.fromEntries(fields.map(([name, value]) => [name.slice(6), value])));
  if (way.method.scheme !== 'OAUTH2')
    return conclude(
      parts,
      opened,
      tap,
      await identified(parts, way, await connectionFrom(parts, way, typed)),
    );
  const signIn = await startFlow(parts, opened.link, { ...way, method: way.method }, tap, typed);
  return signIn ? redirect(signIn) : conclude(parts, opened, tap, await withNoCredential(parts, opened));
}

async function nextStepOf(accepting: Promise<View | Response>): Promise<NextStep> {
  try {
    const answer = await accepting;
    return { location: answer instanceof Response ? answer.headers.get('location') : null };
  } catch (error) {
    if (error instanceof TollgateError) return { code: error.code, message: error.message };
    throw error;
  }
}

/** For a vendor's server that has no sign-in: it is open to all, or else it takes a key. */
async function withNoCredential(parts: LinkRouteParts, { ways, toolkit }: OpenLink): Promise<Identified> {
  const needsKey = new TollgateError(
    'token_rejected',
    `${toolkit.name} has no sign-in. Use a token or an API key of its own.`,
  );
  const way = ways.find(({ method }) => method.scheme === 'NO_AUTH');
  if (!way) throw needsKey;
  return identified(parts, way, await connectionFrom(parts, way, {})).catch((error) => {
    throw error.code === 'token_rejected' ? needsKey : error;
  });
}

async function conclude(
  parts: Parts<'db' | 'accounts' | 'apps' | 'clock' | 'notifier'>,
  opened: OpenLink,
  tap: Tap,
  outcome: Identified | string,
): Promise<View | Response> {
  if (typeof outcome !== 'string') await checkRenewal(parts, opened, outcome, tap.isInsisting);
  await closeLink(parts, opened, tap.id, outcome);
  return outcomeFor(parts, opened, tap);
}

/** Both requests of a double tap get the same outcome. Any other submission is told that the link is used. */
async function outcomeFor(
  parts: Parts<'db' | 'accounts' | 'clock'>,
  opened: OpenLink,
  tap: Tap,
): Promise<View | Response> {
  const link = await findLink(parts, { id: opened.link.id });
  if (link.used_by !== tap.id) throw deadLink();
  const { toolkit } = opened;
  const { problem } = link;
  if (!link.callback_url) {
    const account = await parts.accounts.reread(link.account_id);
    return { title: toolkit.name, content: outcomePage(toolkit, account, problem) };
  }
  const callback = new URL(link.callback_url);
  callback.searchParams.set('status', problem ? 'failed' : 'success');
  callback.searchParams.set('connected_account_id', link.account_id);
  return redirect(callback.href);
}
