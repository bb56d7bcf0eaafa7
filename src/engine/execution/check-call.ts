import { TAKES_NEW_SESSION, TollgateError } from '../../base/errors.ts';
import { changeInPieces } from '../../base/large-json/change.ts';
import type { Parts } from '../../base/parts.ts';
import { holdingReplies, type ReplyClaim, withReplyClaim } from '../../base/reply-memory.ts';
import type { RequestLog, Visit } from '../../credentials/app-messages.ts';
import { refuseIn } from '../../credentials/known-values/refuse.ts';
import { scrubInPieces } from '../../credentials/scrubber/in-pieces.ts';
import type { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import { type CredentialSourceParts, credentialSourceOf } from '../accounts/credential-source.ts';
import type { AccountRow } from '../accounts/rows.ts';
import type { Pacer } from '../apps/pacer.ts';
import { type CatalogEntry, unknownTool } from '../catalog/catalog.ts';
import { type BrowserCallParts, callBrowser } from '../mcp-servers/browser/replicas.ts';
import type { ServerUse } from '../mcp-servers/mcp-server.ts';
import { type CallBlocks, withoutFiles } from '../results/blocks.ts';
import { selectFields } from '../results/select.ts';
import { chooseAccount } from '../tool-sessions/choose-account.ts';
import { needsSandbox } from '../tool-sessions/endpoint.ts';
import { allowsTool } from '../tool-sessions/filters.ts';
import { addressesIn, namesToolkit, readsAnyPage } from '../tool-sessions/page-readers.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { isBrowser } from '../toolkit/mcp-server.ts';
import type { Tag, Tool, ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { notingWrites } from '../triggers/own-writes.ts';
import type { CallProgress } from './progress.ts';
import { withUploads } from './uploads.ts';

export type CheckCallParts = CredentialSourceParts &
  BrowserCallParts &
  Parts<'cipher' | 'knownValues' | 'logEgress'>;

const WRITING: Tag[] = ['createHint', 'updateHint', 'destructiveHint'];

export interface ToolCall {
  /** A slug, or a tool that was already found. */
  tool: string | CatalogEntry;
  arguments: unknown;
  /** An account's id or alias. */
  account?: string | undefined;
  /**
   * Shrinks the result as soon as it arrives; `whole` and `forAgent` then both return the shrunken data. A batch uses
   * this so as not to keep a large reply in memory while it waits for its other calls.
   */
  shrink?: ((result: ToolResult) => Promise<ToolData>) | undefined;
  /** For a tool that gives an app's refusal as its result: the refusal, once there is one. It goes on record. */
  refusalByApp?: (() => TollgateError | undefined) | undefined;
  /** Gets the scrubbed reports of a tool that runs on an MCP server. */
  progress?: CallProgress | undefined;
}

/** Each form is scrubbed again: a tool may decode what the app sent, such as a file, and so uncover a credential. */
export interface ToolResult {
  whole(): Promise<ToolData>;
  /** Without what would only fill an agent's context, or else only `fields`. Its files go into `blocks`. */
  forAgent(wanted?: { fields?: string[] | undefined; blocks?: CallBlocks | undefined }): Promise<ToolData>;
}

/** What is known of a call so far. A refusal is put on record with it. */
export interface Findings extends Partial<CatalogEntry> {
  account?: AccountRow | undefined;
  approvalId?: string;
  /** Knows the workspace's values and the account's credential. */
  scrubber?: Scrubber;
}

export interface CheckedCall extends CatalogEntry {
  found: Findings;
  account: AccountRow | undefined;
  /** For a write that must wait for its turn. */
  pacer: Pacer | undefined;
  asked: ToolCall;
  send(): Promise<ToolResult>;
  requestLog: RequestLog;
}

declare module '../../base/parts.ts' {
  interface AllParts {
    /** Tells the owner of a tool session where its tools went. It may throw only before the address is requested. */
    logEgress(ownerId: string, visit: Visit): void;
  }
}

type OnVisit = (visit: Visit) => void;

/** Checks policy, account and arguments, and sends nothing to the app. `accounts` are all of the user's. */
export async function checkCall(
  parts: CheckCallParts,
  session: ToolSession,
  accounts: AccountRow[],
  call: ToolCall,
  found: Findings,
): Promise<CheckedCall> {
  const isAllowed = (entry: CatalogEntry): boolean => allowsTool(session.filters, entry);
  const entry = typeof call.tool === 'string' ? session.catalog.findTool(call.tool) : call.tool;
  if (!entry) throw unknownTool(session.catalog, String(call.tool), isAllowed);
  const { toolkit, tool } = entry;
  Object.assign(found, { toolkit, tool });
  const { ownerId } = session;
  if (session.endpoint && isBrowser(toolkit)) throw needsSandbox(tool.slug);
  const readsPages = ownerId !== null && readsAnyPage(parts.catalogs.builtIn, toolkit);
  // The session's filters leave such a toolkit out already, unless it was imported after the session began.
  if (readsPages && !namesToolkit(session, toolkit.slug)) {
    throw new TollgateError(
      'tool_not_allowed',
      `${tool.slug} is not allowed in this session. ${toolkit.name} can reach any page, so the environment must name "${toolkit.slug}" under tools.composio.toolkits. ${TAKES_NEW_SESSION}`,
    );
  }
  if (!isAllowed(entry)) {
    throw new TollgateError(
      'tool_not_allowed',
      `${tool.slug} is not allowed in this session. Its toolkits, tools and tags filters decide that, and only a person can change them.${ownerId ? ` ${TAKES_NEW_SESSION}` : ''}`,
    );
  }
  const account = needsNoAccount(toolkit)
    ? undefined
    : chooseAccount(session, toolkit, accounts, call.account);
  found.account = account;
  const known = await parts.knownValues.of(session.workspaceId);
  const source = credentialSourceOf(parts, toolkit, account);
  found.scrubber = source.storedScrubber?.and(known) ?? known;
  // A sandbox is given no secret. A secret that it found some other way must not reach an approval or an app.
  if (ownerId !== null || session.endpoint)
    refuseIn(known, { arguments: call.arguments }, 'Leave it out of the call.');
  const run = prepare(tool, await withUploads(parts, session.workspaceId, call.arguments));
  const onlyReads = tool.tags.includes('readOnlyHint');
  const pacer = parts.apps.pacerOf(toolkit, account?.id);
  if (onlyReads) pacer?.checkRoomToRead();
  // A token that is due is refreshed now, so that a call whose account turns out dead is not counted.
  const scrubber = (await source.current()).scrubber.and(known);

  const requestLog: RequestLog = { sent: 0 };
  async function sendUnder(claim: ReplyClaim): Promise<ToolResult> {
    claim.maxBytes = 2 * parts.limits.app_reply_bytes;
    requestLog.onVisit = readsPages
      ? logVisits((visit) => parts.logEgress(ownerId, visit), toolkit, call.arguments)
      : undefined;
    const scrubbing = { ...source, known: async () => known };
    const app = parts.apps.connect(toolkit, scrubbing, onlyReads, requestLog);
    const { id, workspaceId, userId } = session;
    const serverUse = (): ServerUse => ({
      ...{ toolkit, workspaceId, userId, requestLog, source: scrubbing, app },
      toolSession: id ? { id, ownerId } : undefined,
      signal: hangUpOf(session),
      onProgress: (progress) => call.progress?.report(tool.slug, scrubber.json(progress)),
    });
    const given = await run(onlyReads ? app : await notingWrites(parts, workspaceId, toolkit, source, app), {
      callServer: (serverCall) =>
        isBrowser(toolkit)
          ? callBrowser(parts, serverUse(), serverCall)
          : parts.mcpServers.callTool(serverUse(), serverCall),
    }).catch((error) => {
      if (error instanceof TollgateError) error.message = scrubber.text(error.message);
      throw error;
    });
    const data = toolkit.withoutTokens ? await changeInPieces(given, toolkit.withoutTokens) : given;
    return formsOf(data, tool, scrubber);
  }
  const { shrink } = call;
  async function send(): Promise<ToolResult> {
    const owner = session.id || session.workspaceId;
    if (!shrink) return withReplyClaim(parts.limits, owner, sendUnder);
    const small = await holdingReplies(parts.limits, owner, (claim) => sendUnder(claim).then(shrink));
    return { whole: async () => small, forAgent: async () => small };
  }
  const writes = tool.tags.some((tag) => WRITING.includes(tag));
  return { toolkit, tool, account, pacer: writes ? pacer : undefined, asked: call, found, send, requestLog };
}

function formsOf(data: ToolData, tool: Tool, scrubber: Scrubber): ToolResult {
  const whole = (): Promise<ToolData> => scrubInPieces(scrubber, data);
  return {
    whole,
    async forAgent({ fields, blocks } = {}) {
      // The view is made of scrubbed data, since it may cut a value in two.
      const clean = await whole();
      if (!fields?.length)
        return withoutFiles(
          tool.forAgent ? await scrubInPieces(scrubber, tool.forAgent(clean)) : clean,
          scrubber,
          blocks,
        );
      const selected = (await selectFields(clean, fields)) as ToolData;
      return blocks ? withoutFiles(selected, scrubber, blocks) : selected;
    },
  };
}

/** A caller that sent an Idempotency-Key can come back for the result, so its call goes on without it. */
function hangUpOf({ request }: ToolSession): AbortSignal | undefined {
  return request?.headers?.has('idempotency-key') ? undefined : request?.signal;
}

/** Models and Python code send null for what they leave unset. Where a tool takes null, it means something and stays. */
export function prepare(tool: Tool, args: unknown): ReturnType<Tool['prepare']> {
  try {
    return tool.prepare(args);
  } catch (error) {
    const param = error instanceof TollgateError ? error.param : null;
    const isDeclared = param !== null && Object.hasOwn(Object(tool.inputSchema().properties), param);
    if (!isDeclared || Object(args)[param] !== null) throw error;
    const { [param]: _unset, ...rest } = args as ToolData;
    return prepare(tool, rest);
  }
}

/**
 * Tollgate makes the requests of composio_search itself, so this returns what to tell of each.
 * Any other page reader fetches from its own servers, so the addresses in `args` are logged at once.
 */
function logVisits(log: OnVisit, { slug }: Toolkit, args: unknown): OnVisit | undefined {
  if (slug === 'composio_search') return log;
  for (const url of addressesIn(args)) log({ method: 'GET', url });
  return undefined;
}
