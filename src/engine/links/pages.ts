import { html } from 'hono/html';
import type { AccountRow, LinkRow } from '../../base/database/tables.ts';
import type { Browser } from '../../tenancy/browser/browser.ts';
import { alert, type Markup } from '../../tenancy/browser/page.ts';
import { holderOf } from '../accounts/accounts.ts';
import { fieldsToAsk, type Way } from '../accounts/connect.ts';
import { directionsOf, type Field } from '../auth/methods.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

export interface Invitation {
  link: LinkRow;
  account: AccountRow;
  toolkit: Toolkit;
  workspaceName: string;
  /** With the scopes that each would ask for. */
  ways: (Way & { asksFor: string[] })[];
}

export function invitationPage(invitation: Invitation, browser: Browser, problem?: string): Markup {
  const { link, account, toolkit, workspaceName, ways } = invitation;
  const [best, ...others] = ways;
  const isShared = account.user_id === account.workspace_id;
  return html`
    <h1>Connect ${toolkit.name}</h1>
    <p><strong>${link.asker}</strong> in the workspace <strong>${workspaceName}</strong> is asking to act as you in ${toolkit.name}.
      ${isShared && 'Every agent of that workspace will be able to use the account.'}</p>
    ${account.connected_at !== null && html`<p>This renews the account <strong>${account.alias ?? holderOf(account) ?? account.id}</strong>.</p>`}
    <p class="aside">Go on only if you expected this. Agents never see the credential.</p>
    ${alert(problem)}
    ${best && form(best, browser)}
    ${others.map((way) => html`<details ${problem && 'open'}><summary>${titleOf(way)} instead</summary>${form(way, browser)}</details>`)}`;
}

export function outcomePage({ name }: Toolkit, problem: string | undefined): Markup {
  return problem
    ? html`<h1>${name} is not connected</h1>${alert(problem)}<p>Ask for a new link to try again.</p>`
    : html`<h1>${name} is connected</h1><p>You can close this page.</p>`;
}

function titleOf(way: Way): string {
  if (way.method.scheme === 'OAUTH2') return `Sign in to ${way.toolkit.name}`;
  const labels = fieldsToAsk(way).flatMap(({ kind, label }) =>
    kind === 'host' ? [] : label.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase()),
  );
  return labels.length > 0 ? `Use your ${labels.join(' and ')}` : 'Use no credential';
}

function form(way: Invitation['ways'][number], { csrfField }: Browser): Markup {
  const { method, toolkit, asksFor } = way;
  return html`<form method="post">
    ${csrfField}<input type="hidden" name="scheme" value="${method.scheme}">
    ${directionsOf(method) && html`<p>${withLinks(directionsOf(method))}</p>`}
    ${asksFor.length > 0 && html`<p>It asks for:</p><ul>${asksFor.map((scope) => html`<li><code>${scope}</code></li>`)}</ul>`}
    ${fieldsToAsk(way).map(input)}
    <button>${method.scheme === 'OAUTH2' ? `Continue to ${toolkit.name}` : 'Connect'}</button>
  </form>`;
}

function input({ name, label, description, kind }: Field): Markup {
  const type = kind === 'secret' || kind === 'password' ? 'password' : 'text';
  return html`<label>${label}${description && html`<span class="aside">${description}</span>`}
    <input name="field.${name}" type="${type}" autocomplete="off" spellcheck="false" ${kind !== 'password' && 'required'}></label>`;
}

function withLinks(text: string): (Markup | string)[] {
  return text
    .split(/(https:\/\/[^\s<>]*[\w/])/)
    .map((part, at) =>
      at % 2 === 0 ? part : html`<a href="${part}" target="_blank" rel="noreferrer">${part}</a>`,
    );
}
