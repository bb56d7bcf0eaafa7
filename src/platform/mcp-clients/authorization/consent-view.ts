import { html } from 'hono/html';
import { DAY } from '../../../base/clock.ts';
import { isLoopbackName } from '../../../base/hosts.ts';
import type { Browser } from '../../../tenancy/browser/browser.ts';
import { alert, type Markup, type View } from '../../../tenancy/browser/page.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { getPerson } from '../../../tenancy/people/people.ts';
import { workspaceName } from '../../../tenancy/workspaces.ts';
import type { EnvironmentRow } from '../../environments/rows.ts';
import type { OAuthClient } from './client-metadata.ts';
import { type OfferParts, offerInWords } from './offer.ts';
import { CONSENT_MS } from './tokens.ts';

export interface Question {
  caller: Caller;
  environment: EnvironmentRow;
  client: OAuthClient;
  redirectUri: string;
}

/** `shown` comes back with the answer, and says what it is an answer to. */
export async function consentView(
  parts: OfferParts,
  { csrfField }: Browser,
  { caller, environment, client, redirectUri }: Question,
  { shown, hasChanged }: { shown: string; hasChanged: boolean },
): Promise<View> {
  const offer = await offerInWords(parts, caller, environment);
  const who = caller.personId
    ? html`as <strong>${(await getPerson(parts.db, caller.workspaceId, caller.personId)).email}</strong>`
    : html`with the key <strong>${caller.keyName}</strong>`;
  const change = 'The environment or your sign-in has changed, so nothing was allowed. Read this again.';
  const content = html`<h1>Let “<bdi>${client.name}</bdi>” use ${environment.name}?</h1>
    ${alert(hasChanged ? change : undefined)}
    <p>You are signed in ${who}, in the workspace <strong>${await workspaceName(parts.db, caller.workspaceId)}</strong>.</p>
    <h2>Who asks</h2>
    <p>${proofOf(client)} ${destinationOf(new URL(redirectUri))}</p>
    <p class="aside"><code>${redirectUri}</code></p>
    <h2>What it gets</h2>
    <ul>${offer.map((line) => html`<li>${line}</li>`)}</ul>
    <p><strong>Allow it only if you have just added this server to that client yourself.</strong></p>
    <form method="post">
      ${csrfField}<input type="hidden" name="shown" value="${shown}">
      <button name="answer" value="allow">Allow</button>
      <button name="answer" value="deny" class="plain">Deny</button>
    </form>
    <p class="aside">This lasts up to ${CONSENT_MS / DAY} days. End it at any time under MCP clients in the dashboard.</p>`;
  return { title: 'Connect a client', content };
}

function proofOf({ publishedBy }: OAuthClient): Markup {
  return publishedBy
    ? html`The site <strong>${publishedBy}</strong> publishes this name, and the address below.`
    : html`The client chose this name itself, and <strong>nothing about it is verified</strong>.`;
}

function destinationOf({ protocol, hostname, host }: URL): Markup {
  if (protocol === 'https:' && !isLoopbackName(hostname)) {
    return html`Access goes to the site <strong>${host}</strong>, where your browser is sent next.`;
  }
  const receiver = protocol.startsWith('http')
    ? html`<strong>a program on this computer</strong>`
    : html`<strong>the app that opens ${protocol} links</strong>`;
  return html`Access goes to ${receiver}, where your browser is sent next. Tollgate cannot check which one that is.`;
}
