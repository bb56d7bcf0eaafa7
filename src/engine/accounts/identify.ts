import { SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { fixedCredential } from '../../credentials/credential.ts';
import { type App, AppRefusal, type AppReply, type AppRequest, isGet } from '../toolkit/app.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { Connection } from './accounts.ts';
import { directionsOf, methodOf } from './auth/methods.ts';
import type { ConnectOption } from './auth/oauth-app.ts';
import { CHECK_MS } from './connect.ts';
import type { AccountRow } from './rows.ts';

/** Whether an app accepted a credential. */
export type Identification =
  | { is: 'accepted'; name?: string | undefined }
  | { is: 'rejected' }
  /** `why` is a sentence. With `canRetry`, the app is down or busy, and asking later may settle it. */
  | { is: 'unknown'; why: string; canRetry: boolean; isHostUnknown?: boolean };

export type Identified = Connection & { verdict: Identification };

type CheckParts = Parts<'accounts' | 'apps'>;

const MAX_PROBES = 3;
const ABOUT_RIGHTS = /scope|permission|privilege|forbidden|not allowed|\b(admin|plan|role)/i;

/** The running checks, by ciphertext, so that a batch of rejected calls shares one check. */
const checks = new Map<string | null, Promise<boolean>>();

/** Asks the app whose credential this is. Only a clear rejection throws: a valid credential may lack the right to ask. */
export async function identified(
  parts: Parts<'apps' | 'firstToolsOf'>,
  { toolkit, method, config }: ConnectOption,
  connection: Connection,
): Promise<Identified> {
  if (mustBeChecked(toolkit)) {
    const source = fixedCredential(method, connection.values);
    const saveTools = await parts.firstToolsOf(toolkit, config.workspace_id, source);
    return { ...connection, saveTools, whyUnchecked: undefined, verdict: { is: 'accepted' } };
  }
  const isPasted = 'directions' in method;
  const { whyUnchecked, values } = connection;
  // Client credentials that got no token have nothing to send.
  if (!isPasted && whyUnchecked)
    return { ...connection, verdict: { is: 'unknown', why: whyUnchecked, canRetry: true } };

  const verdict = await askWhose(toolkit, parts.apps.connect(toolkit, fixedCredential(method, values)));
  if (isPasted && verdict.is === 'rejected') {
    const message = `${toolkit.name} rejected it: it is mistyped, expired or revoked. ${directionsOf(method)}`;
    throw new TollgateError('token_rejected', message, { param: 'token' });
  }
  // Saved unchecked, an account with a mistyped host could become the default.
  if (isPasted && verdict.is === 'unknown' && verdict.isHostUnknown && namesAnyHost(toolkit))
    throw new TollgateError('token_rejected', `${verdict.why} Nothing was saved.`);
  return {
    ...connection,
    verdict,
    userInfo: verdict.is === 'accepted' && verdict.name ? { name: verdict.name } : undefined,
    // A token that the provider has just issued needs no other proof.
    whyUnchecked: isPasted && verdict.is === 'unknown' ? verdict.why : undefined,
  };
}

/** An account of a vendor's MCP server would have no tools, unless the server has listed them to its credential. */
export function mustBeChecked({ kind }: Toolkit): boolean {
  return kind === 'vendor_mcp';
}

function namesAnyHost({ hostFields = [] }: Toolkit): boolean {
  return hostFields.some(({ isWholeHost, choices }) => isWholeHost && !choices);
}

export async function askWhose(toolkit: Toolkit, app: App): Promise<Identification> {
  const { identify, name } = toolkit;
  if (!identify)
    return { is: 'unknown', why: `${name} has no request that checks a credential.`, canRetry: false };
  return verdictOf(toolkit, () => identify(app));
}

/** Judges a credential by the outcome of one request, and waits only briefly for it. */
async function verdictOf(
  { name }: Toolkit,
  ask: () => Promise<{ name: string } | undefined>,
): Promise<Identification> {
  const late = Promise.withResolvers<Identification>();
  const why = `${name} did not answer within ${CHECK_MS / SECOND} seconds.`;
  const timer = setTimeout(late.resolve, CHECK_MS, { is: 'unknown', why, canRetry: true });
  const answered = ask().then(
    (owner): Identification => ({ is: 'accepted', name: owner?.name }),
    (error): Identification => {
      if (!(error instanceof TollgateError)) throw error;
      if (!(error instanceof AppRefusal))
        return {
          is: 'unknown',
          why: error.message,
          canRetry: error.status >= 500,
          isHostUnknown: error.message.includes('(ENOTFOUND)'),
        };
      const { status } = error.reply;
      // Some apps, such as Dropbox, answer a missing scope with 401 too.
      if (status === 401 && !/scope/i.test(refusalText(error.reply))) return { is: 'rejected' };
      const canRetry = status >= 500 || error.waitMs !== undefined;
      return { is: 'unknown', why: `${name} answered ${status}.`, canRetry };
    },
  );
  return Promise.race([answered, late.promise]).finally(() => clearTimeout(timer));
}

/** All that a refusal says about its cause. */
function refusalText({ headers, body }: AppReply): string {
  const [, code = ''] = /\berror="?(\w+)/.exec(String(headers['www-authenticate'])) ?? [];
  return `${code} ${JSON.stringify(body)}`;
}

/** Whether a 401 means that the credential is dead. Apps also send one for a request that a good credential may not make. */
export function isDead(
  parts: CheckParts,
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
  parts: CheckParts,
  toolkit: Toolkit,
  account: AccountRow,
  refusal: AppReply,
): Promise<boolean> {
  const asAccount = appAs(parts, toolkit, account);
  if (toolkit.identify) return (await askWhose(toolkit, asAccount)).is === 'rejected';

  // The app has no request that names the account, so a few plain reads stand in for one.
  if (ABOUT_RIGHTS.test(refusalText(refusal))) return false;
  // An open server may keep some of its tools for those who sign in.
  if (toolkit.server) return account.auth_scheme !== 'NO_AUTH';
  const values = parts.accounts.valuesOf(account);
  const anonymous = parts.apps.connect(toolkit, fixedCredential({ scheme: 'NO_AUTH' }, values));
  const mayBeAlive = await Promise.all(
    plainReadsOf(toolkit).map(async (tool) => {
      const verdict = await verdictOf(toolkit, () => read(tool, asAccount));
      if (verdict.is !== 'accepted') return verdict.is === 'unknown' && verdict.canRetry;
      // A read that also succeeds with no credential proves nothing about the credential.
      return (await verdictOf(toolkit, () => read(tool, anonymous))).is !== 'accepted';
    }),
  );
  return !mayBeAlive.includes(true);
}

/** Sends the stored credential as it is, and never refreshes or expires the account. */
export function appAs(parts: CheckParts, toolkit: Toolkit, account: AccountRow): App {
  const source = fixedCredential(methodOf(toolkit, account.auth_scheme), parts.accounts.valuesOf(account));
  return parts.apps.connect(toolkit, source);
}

function plainReadsOf({ tools }: Toolkit): Tool[] {
  const isPlainRead = (tool: Tool): boolean =>
    tool.tags.includes('readOnlyHint') && !Object(tool.inputSchema().required).length;
  return tools.values().filter(isPlainRead).take(MAX_PROBES).toArray();
}

/** No user asked for this call, so the tool may send only GET requests. */
async function read(tool: Tool, app: App): Promise<undefined> {
  const onlyGets = async (request: AppRequest): Promise<AppReply> => {
    if (isGet(request)) return app(request);
    throw new TollgateError('tool_not_allowed', `${tool.slug} is not a plain read.`);
  };
  await tool.prepare({})(Object.assign(onlyGets, { accountId: undefined, jsonIn: app.jsonIn }));
}
