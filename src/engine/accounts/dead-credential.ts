import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { fixedCredential } from '../../credentials/credential.ts';
import { type App, type AppReply, type AppRequest, isGet } from '../toolkit/app.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { methodOf } from './auth/methods.ts';
import { askWhose, verdictOf, wordsOf } from './identify.ts';
import type { AccountRow } from './rows.ts';

const MAX_PROBES = 3;
const ABOUT_RIGHTS = /scope|permission|privilege|forbidden|not allowed|\b(admin|plan|role)/i;

/** The checks under way, by ciphertext, so that a batch of rejected calls makes one. */
const checks = new Map<string | null, Promise<boolean>>();

/** Whether a 401 means that the credential is dead. Apps also send one for a request that a good credential may not make. */
export function isDead(
  parts: Parts<'accounts' | 'apps'>,
  toolkit: Toolkit,
  account: AccountRow,
  refusal: AppReply,
): Promise<boolean> {
  const key = account.sealed_credential;
  const running =
    checks.get(key) ?? check(parts, toolkit, account, refusal).finally(() => checks.delete(key));
  checks.set(key, running);
  return running;
}

async function check(
  parts: Parts<'accounts' | 'apps'>,
  toolkit: Toolkit,
  account: AccountRow,
  refusal: AppReply,
): Promise<boolean> {
  const asAccount = appAs(parts, toolkit, account);
  if (toolkit.identify) return (await askWhose(toolkit, asAccount)).is === 'rejected';

  // The app has no request that names the account, so a few plain reads stand in for one.
  if (ABOUT_RIGHTS.test(wordsOf(refusal))) return false;
  const values = parts.accounts.valuesOf(account);
  const asNobody = parts.apps.connect(toolkit, fixedCredential({ scheme: 'NO_AUTH' }, values));
  const doubts = await Promise.all(
    plainReadsOf(toolkit).map(async (tool) => {
      const verdict = await verdictOf(toolkit, () => read(tool, asAccount));
      if (verdict.is !== 'accepted') return verdict.is === 'unknown' && verdict.mayPass;
      // What anyone may read says nothing about the credential.
      return (await verdictOf(toolkit, () => read(tool, asNobody))).is !== 'accepted';
    }),
  );
  return !doubts.includes(true);
}

/** Sends the stored credential as it is, and never refreshes or expires the account. */
export function appAs(parts: Parts<'accounts' | 'apps'>, toolkit: Toolkit, account: AccountRow): App {
  const source = fixedCredential(methodOf(toolkit, account.auth_scheme), parts.accounts.valuesOf(account));
  return parts.apps.connect(toolkit, source);
}

function plainReadsOf({ tools }: Toolkit): Tool[] {
  const isPlainRead = (tool: Tool): boolean =>
    tool.tags.includes('readOnlyHint') && !Object(tool.inputSchema().required).length;
  return tools.values().filter(isPlainRead).take(MAX_PROBES).toArray();
}

/** Nobody asked for this call, so it may send nothing but a GET. */
async function read(tool: Tool, app: App): Promise<undefined> {
  const onlyGets = async (request: AppRequest): Promise<AppReply> => {
    if (isGet(request)) return app(request);
    throw new TollgateError('tool_not_allowed', `${tool.slug} is not a plain read.`);
  };
  await tool.prepare({})(Object.assign(onlyGets, { accountId: undefined, jsonIn: app.jsonIn }));
}
