import { html } from 'hono/html';
import type { Field } from '../../../credentials/fields.ts';
import type { Browser } from '../../../tenancy/browser/browser.ts';
import { alert, type Markup } from '../../../tenancy/browser/page.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { isUnchecked, nameInApp } from '../accounts.ts';
import { directionsOf } from '../auth/methods.ts';
import type { ConnectOption } from '../auth/oauth-app.ts';
import { fieldsToAsk } from '../connect.ts';
import type { AccountRow, LinkRow } from '../rows.ts';

export interface OpenLink {
  link: LinkRow;
  /** Where the forms post to. After a failed try, the page may be shown at the callback's address. */
  path: string;
  account: AccountRow;
  toolkit: Toolkit;
  workspaceName: string;
  /** The key that the browser is signed in with, if the link asks for a sign-in. */
  keyId?: string | undefined;
  /** By field: the account's present hosts, or the defaults. */
  hosts: Record<string, string>;
  /** With the scopes that each would ask for. */
  ways: (ConnectOption & { asksFor: string[] })[];
}

/** Why the last try connected nothing. */
export interface FailedTry {
  problem: string;
  /** The person may have the credential stored without a check. */
  maySkipCheck: boolean;
}

const SKIP_CHECK = html`<label class="choice"><input type="checkbox" name="insist"> Replace the present credential without a check</label>`;

export function formPage(opened: OpenLink, browser: Browser, failedTry?: FailedTry): Markup {
  const { problem, maySkipCheck } = failedTry ?? {};
  const formOf = (way: OpenLink['ways'][number]): Markup =>
    html`<form method="post" action="${opened.path}">${browser.csrfField}${fields(way, opened.hosts)}${maySkipCheck && SKIP_CHECK}
      <button>${way.method.scheme === 'OAUTH2' ? `Continue to ${way.toolkit.name}` : 'Connect'}</button></form>`;
  const { link, account, toolkit, workspaceName, ways } = opened;
  const [best, ...others] = ways;
  const isShared = account.user_id === account.workspace_id;
  return html`
    <h1>Connect ${toolkit.name}</h1>
    <p><strong>${link.asker}</strong> in the workspace <strong>${workspaceName}</strong> is asking to act as you in ${toolkit.name}.
      ${isShared && 'Every agent of that workspace will be able to use the account.'}
      ${account.person_id && 'It will be your personal account, which only you and the agents that you start can use.'}</p>
    ${account.connected_at !== null && html`<p>This renews the account <strong>${account.alias ?? nameInApp(account) ?? account.id}</strong>.</p>`}
    <p class="aside">Go on only if you expected this. Agents never see the credential.</p>
    ${alert(problem)}
    ${best && formOf(best)}
    ${others.map((way) => html`<details ${problem && 'open'}><summary>${titleOf(way)} instead</summary>${formOf(way)}</details>`)}`;
}

export function outcomePage({ name }: Toolkit, account: AccountRow, problem: string | null): Markup {
  if (problem)
    return html`<h1>${name} is not connected</h1>${alert(problem)}<p>Ask for a new link to try again.</p>`;
  if (isUnchecked(account)) {
    return html`<h1>Your ${name} credential is saved</h1><p>${account.status_reason}</p>
      <p>Its first call will show whether it works. You can close this page.</p>`;
  }
  return html`<h1>${name} is connected</h1><p>You can close this page.</p>`;
}

function titleOf(way: ConnectOption): string {
  if (way.method.scheme === 'OAUTH2') return `Sign in to ${way.toolkit.name}`;
  const labels = fieldsToAsk(way).flatMap(({ kind, label }) =>
    kind === 'host' ? [] : label.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase()),
  );
  return labels.length > 0 ? `Use your ${labels.join(' and ')}` : 'Use no credential';
}

function fields(way: OpenLink['ways'][number], hosts: OpenLink['hosts']): Markup {
  const { method, asksFor } = way;
  return html`<input type="hidden" name="scheme" value="${method.scheme}">
    ${directionsOf(method) && html`<p>${withLinks(directionsOf(method))}</p>`}
    ${asksFor.length > 0 && html`<p>It asks for:</p><ul>${asksFor.map((scope) => html`<li><code>${scope}</code></li>`)}</ul>`}
    ${fieldsToAsk(way).map((field) => input(field, hosts[field.name]))}`;
}

function input({ name, label, description, kind, choices }: Field, value = ''): Markup {
  const type = kind === 'secret' || kind === 'password' ? 'password' : 'text';
  const control = choices
    ? html`<select name="field.${name}">${choices.map((choice) => html`<option ${choice === value && 'selected'}>${choice}</option>`)}</select>`
    : html`<input name="field.${name}" type="${type}" value="${value}" autocomplete="off" spellcheck="false" ${kind !== 'password' && 'required'}>`;
  return html`<label>${label}${description && html`<span class="aside">${description}</span>`}
    ${control}</label>`;
}

function withLinks(text: string): (Markup | string)[] {
  return text
    .split(/(https:\/\/[^\s<>]*[\w/])/)
    .map((piece, at) =>
      at % 2 === 0 ? piece : html`<a href="${piece}" target="_blank" rel="noreferrer">${piece}</a>`,
    );
}
