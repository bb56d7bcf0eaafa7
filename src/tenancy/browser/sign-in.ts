import { DAY, MINUTE, SECOND } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Database } from '../../base/database/database.ts';
import { updateRows } from '../../base/database/queries.ts';
import { TollgateError } from '../../base/errors.ts';
import { digest } from '../../base/ids.ts';
import type { Parts } from '../../base/parts.ts';
import { requestContext } from '../../base/request-context.ts';
import { randomKey } from '../../credentials/known-values/issued-keys.ts';
import { reveal } from '../../credentials/reveal.ts';
import { checkWatchedKeys } from '../key-watch.ts';
import { type Caller, callerOf } from '../keys.ts';
import type { SignInRow } from '../rows.ts';
import { workspaceName } from '../workspaces.ts';
import { Browser } from './browser.ts';

const COOKIE = 'tollgate_sign_in';
const LIFETIME_MS = { link: 5 * MINUTE, browser: 7 * DAY };
/** For a person who has no other way to sign in again than a new invitation. */
const LONGEST_ABSENCE_MS = 90 * DAY;
/** Browsers keep no cookie for longer. */
const LONGEST_COOKIE_MS = 400 * DAY;
const REPEAT_MS = 10 * SECOND;

/** A token that stands for a key until it expires or the key is revoked. */
export async function newSignIn(
  { db, clock }: Parts<'db' | 'clock'>,
  { keyId }: Caller,
  kind: SignInRow['kind'],
  lastsWhileUsed = false,
): Promise<{ token: string; expiresAt: number }> {
  const token = reveal(randomKey());
  const expiresAt = clock.now() + (lastsWhileUsed ? LONGEST_ABSENCE_MS : LIFETIME_MS[kind]);
  await sweep(db, 'sign_ins', (rows) => rows.where('expires_at', '<=', clock.now()));
  await db
    .insertInto('sign_ins')
    .values({
      id: digest(token),
      key_id: keyId,
      kind,
      expires_at: expiresAt,
      lasts_while_used: lastsWhileUsed ? 1 : 0,
    })
    .execute();
  return { token, expiresAt };
}

export async function callerOfToken(
  { db, clock }: Parts<'db' | 'clock'>,
  token: string,
  kind: SignInRow['kind'],
): Promise<Caller | undefined> {
  const key = await db
    .selectFrom('sign_ins')
    .innerJoin('api_keys', 'api_keys.id', 'key_id')
    .selectAll('api_keys')
    .select(['lasts_while_used', 'sign_ins.expires_at as ends_at'])
    .where('sign_ins.id', '=', digest(token))
    .where('sign_ins.kind', '=', kind)
    .where('sign_ins.expires_at', '>', clock.now())
    .where((row) => row('api_keys.expires_at', 'is', null).or('api_keys.expires_at', '>', clock.now()))
    .executeTakeFirst();
  const expires_at = clock.now() + LONGEST_ABSENCE_MS;
  if (key?.lasts_while_used && key.ends_at < expires_at - DAY)
    await updateRows(db, 'sign_ins', { id: digest(token) }, { expires_at });
  return key && { ...callerOf(key), signInId: digest(token) };
}

/**
 * Uses up a link, and returns the key that made it. The same browser can repeat that for a moment, because on a
 * double click it drops the first reply with its cookie.
 */
export async function redeemLink(
  parts: Parts<'db' | 'clock'>,
  token: string,
  browser: Browser,
): Promise<Caller | undefined> {
  const { db, clock } = parts;
  const own = tokenOfOneBrowser(token, browser);
  await db
    .updateTable('sign_ins')
    .set({ id: digest(own), expires_at: clock.now() + REPEAT_MS })
    .where((row) => row.and({ id: digest(token), kind: 'link' }))
    .where('expires_at', '>', clock.now())
    .execute();
  return callerOfToken(parts, own, 'link');
}

/** For another kind of token that has just been used up. For a moment, `redeemLink` gives this browser the caller. */
export async function allowRepeat(
  trx: Database,
  token: string,
  browser: Browser,
  { keyId }: Caller,
  now: number,
): Promise<void> {
  const id = digest(tokenOfOneBrowser(token, browser));
  await trx
    .insertInto('sign_ins')
    .values({ id, key_id: keyId, kind: 'link', expires_at: now + REPEAT_MS, lasts_while_used: 0 })
    .execute();
}

function tokenOfOneBrowser(token: string, browser: Browser): string {
  return `${token} ${browser.id}`;
}

export async function signIn(
  parts: Parts<'db' | 'clock'>,
  browser: Browser,
  caller: Caller,
  { lastsWhileUsed = false } = {},
): Promise<void> {
  const { token } = await newSignIn(parts, caller, 'browser', lastsWhileUsed);
  browser.setCookie(COOKIE, token, lastsWhileUsed ? LONGEST_COOKIE_MS : LIFETIME_MS.browser);
}

export async function signOut(parts: Parts<'db' | 'clock' | 'log'>, browser: Browser): Promise<void> {
  // This throws for a tab that shows another key, since such a tab may not end the current sign-in.
  await signedInAs(parts, browser);
  await parts.db
    .deleteFrom('sign_ins')
    .where('id', '=', digest(browser.cookie(COOKIE) ?? ''))
    .execute();
  await checkWatchedKeys(parts);
  browser.setCookie(COOKIE, '', 0);
}

/** Throws if the tab shows one key and its browser has since signed in with another. */
export async function signedInAs(
  parts: Parts<'db' | 'clock'>,
  browser: Browser,
): Promise<Caller | undefined> {
  const caller = await callerOfToken(parts, browser.cookie(COOKIE) ?? '', 'browser');
  Object.assign(requestContext.getStore() ?? {}, { visitor: caller });
  if (!caller || (browser.shownKeyId ?? caller.keyId) === caller.keyId) return caller;
  const workspace = await workspaceName(parts.db, caller.workspaceId);
  throw new TollgateError(
    'sign_in_replaced',
    `This browser has since signed in with another key, in the workspace "${workspace}". ` +
      'So that nothing goes to the wrong place, this tab can save and show nothing more. Load it again to go on with that key.',
  );
}

/** The key behind a call that the dashboard made. Undefined for any other request, whatever cookies it has. */
export async function dashboardCaller(
  parts: Parts<'db' | 'clock' | 'publicUrl'>,
  headers: Headers,
): Promise<Caller | undefined> {
  const browser = new Browser(headers, parts.publicUrl);
  if (!browser.isDashboard) return undefined;
  const caller = await signedInAs(parts, browser);
  if (caller) return caller;
  throw new TollgateError('invalid_api_key', 'This browser is no longer signed in. Sign in again.');
}
