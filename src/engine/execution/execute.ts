import { SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { type AskParts, awaitApproval, markUnused, markUsed } from '../approvals/ask.ts';
import { noteObstacle, noteResult } from '../approvals/outcome.ts';
import type { NewCall } from '../calls/statements.ts';
import { needsApproval } from '../tool-sessions/approval-rule.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { attemptOf, endingOf, originOf } from './attempts.ts';
import {
  type CheckCallParts,
  type CheckedCall,
  checkCall,
  type Findings,
  type ToolCall,
  type ToolResult,
} from './check-call.ts';
import type { Admission, DailyQuota } from './meter.ts';
import { BatchProgress } from './progress.ts';

export type ExecutionParts = CheckCallParts &
  AskParts &
  Parts<'callRecord' | 'dailyQuotaOf' | 'meter' | 'metrics' | 'toolSessions'>;
type SendParts = Parts<'callRecord' | 'dailyQuotaOf' | 'log' | 'meter' | 'metrics' | 'stop'>;

/** A caller is answered within 55 seconds, and the last write of a batch needs time for its reply. */
const MAX_WAIT_MS = 52 * SECOND;

export type ToolOutcome = ToolResult | TollgateError;

/**
 * The only path for app tools: policy, account, arguments, approval, pace, meter and record, send. Every route
 * comes through here, so none can skip a step. The calls run in parallel and fail one by one; the outcomes are in their order.
 */
export async function executeTools(
  parts: ExecutionParts,
  session: ToolSession,
  calls: ToolCall[],
): Promise<ToolOutcome[]> {
  const onProgress = session.mcpClient?.onProgress;
  const progress = onProgress && new BatchProgress(calls.length, onProgress);
  const accounts = await parts.accounts.all(session);
  const checked = await Promise.all(
    calls.map((call, at) => {
      const watched = progress ? { ...call, progress: progress.of(at) } : call;
      const found: Findings = {};
      return checkCall(parts, session, accounts, watched, found).catch((error) => {
        watched.progress?.finish();
        return refuseCall(parts, session, call, error, found);
      });
    }),
  );
  const free = checked.filter(
    (call): call is CheckedCall =>
      !(call instanceof TollgateError || call.pacer || needsApproval(session.options.require_approval, call)),
  );
  const sending = meterAndSend(parts, session, free);

  return Promise.all(
    checked.map(async (call, at) => {
      if (call instanceof TollgateError) return call;
      if (free.includes(call)) return (await sending).outcomes[free.indexOf(call)] as ToolOutcome;
      return waitAndSend(parts, session, call, calls[at]?.arguments).catch((error) =>
        refuseCall(parts, session, call.asked, error, call.found),
      );
    }),
  ).finally(() => progress?.end());
}

export async function executeTool(
  parts: ExecutionParts,
  session: ToolSession,
  call: ToolCall,
): Promise<ToolOutcome> {
  return (await executeTools(parts, session, [call]))[0] as ToolOutcome;
}

/** The tool's whole result. Throws if the tool fails. */
export async function executeOrThrow(
  parts: ExecutionParts,
  session: ToolSession,
  call: ToolCall,
): Promise<ToolData> {
  const outcome = await executeTool(parts, session, call);
  if (outcome instanceof TollgateError) throw outcome;
  return outcome.whole();
}

/** Puts a call on record as refused, and gives the error to answer with. A route that refuses one itself calls it too. */
export async function refuseCall(
  parts: Parts<'callRecord' | 'log' | 'metrics'>,
  session: ToolSession,
  call: ToolCall,
  cause: unknown,
  found: Findings = typeof call.tool === 'string' ? { ...session.catalog.findTool(call.tool) } : call.tool,
): Promise<TollgateError> {
  const refusal = countRefusal(parts, cause);
  const id = await parts.callRecord.refuseAttempt(originOf(session), await attemptOf(call, found), refusal);
  if (id) session.onRecorded?.(id);
  return refusal;
}

/** As `refuseCall`, for a direct call that has no user yet, such as one that names another person's account. */
export async function refuseCaller(
  parts: Parts<'callRecord' | 'catalogs' | 'log' | 'metrics'>,
  { workspaceId, personId, keyId }: Caller,
  call: ToolCall & { tool: string },
  cause: unknown,
): Promise<TollgateError> {
  const refusal = countRefusal(parts, cause);
  const found = { ...(await parts.catalogs.of(workspaceId)).findTool(call.tool) };
  const origin = { workspace_id: workspaceId, via: 'api', person_id: personId, key_id: keyId } as const;
  await parts.callRecord.refuseAttempt(origin, await attemptOf(call, found), refusal);
  return refusal;
}

/** For a call that may wait, for a person or for its turn at the app. It is counted only once the waiting is over. */
async function waitAndSend(
  parts: ExecutionParts,
  asked: ToolSession,
  checked: CheckedCall,
  args: unknown,
): Promise<ToolOutcome> {
  const { tool, account, pacer, found } = checked;
  const onHeld = (approvalId: string): void => void Object.assign(found, { approvalId });
  const startedAt = performance.now();
  const approval =
    needsApproval(asked.options.require_approval, checked) &&
    (await awaitApproval(parts, asked, { tool: tool.slug, account, arguments: args, onHeld }));
  const mustWait = approval || pacer?.isBusy;
  let endTurn: (() => void) | undefined;
  try {
    endTurn = await pacer?.turn(MAX_WAIT_MS - (performance.now() - startedAt), asked.request?.signal);
    const { session, call } = mustWait
      ? await checkAgain(parts, asked, checked, args)
      : { session: asked, call: checked };
    if (!approval && needsApproval(session.options.require_approval, call)) {
      throw new TollgateError(
        'approval_denied',
        `${tool.slug} has not run: it needs approval now. Repeat the call.`,
      );
    }
    if (approval) await markUsed(parts, approval);
    const { admitted, outcomes } = await meterAndSend(parts, session, [call]);
    const outcome = outcomes[0] as ToolOutcome;
    if (approval && admitted === 0) await markUnused(parts, approval, outcome as TollgateError);
    else if (approval) await noteResult(parts, approval, outcome);
    return outcome;
  } catch (error) {
    if (approval && error instanceof TollgateError) await noteObstacle(parts, approval, error);
    throw error;
  } finally {
    endTurn?.();
  }
}

/** The filters or the account may have changed while a call waited. */
async function checkAgain(
  parts: ExecutionParts,
  asked: ToolSession,
  { toolkit, tool, account, asked: call, found }: CheckedCall,
  args: unknown,
): Promise<{ session: ToolSession; call: CheckedCall }> {
  // A direct call has no stored session, and a proxied request is in no catalog.
  const stored =
    (await asked.endpoint?.reload()) ?? (asked.id ? await parts.toolSessions.get(asked, asked.id) : asked);
  const { request, access, mcpClient, onRecorded } = asked;
  const session = { ...stored, request, access, mcpClient, onRecorded };
  const checked = await checkCall(
    parts,
    session,
    await parts.accounts.all(session),
    {
      ...call,
      tool: asked.catalog.findTool(tool.slug) ? tool.slug : { toolkit, tool },
      arguments: args,
      account: account?.id,
    },
    found,
  );
  if (checked.account?.connected_at === account?.connected_at) return { session, call: checked };
  throw new TollgateError(
    'approval_denied',
    `${tool.slug} has not run: its account was connected anew. Repeat the call.`,
  );
}

async function meterAndSend(
  parts: SendParts,
  session: ToolSession,
  calls: CheckedCall[],
): Promise<{ admitted: number; outcomes: ToolOutcome[] }> {
  const quota = session.endpoint && parts.dailyQuotaOf(session.workspaceId, session.endpoint);
  const { admitted, refusal, finish, records } = await admit(parts, session, calls, quota);
  const outcomes = await Promise.all(
    calls.map(async (call, at) => {
      const record = records[at];
      if (!record) return countRefusal(parts, refusal);
      if (at < admitted) return sendAndRecord(parts, session, call, record.row.id);
      const error = countRefusal(parts, refusal);
      const id = await parts.callRecord.refuse(record, error);
      session.onRecorded?.(id);
      return error;
    }),
  );
  const unsent = calls
    .slice(0, admitted)
    .filter(({ requestLog }, at) => requestLog.sent === 0 && outcomes[at] instanceof TollgateError)
    .map(({ tool }) => tool.slug);
  if (unsent.length > 0 && session.ownerId !== null) await parts.meter.takeBack(session.ownerId, unsent);
  if (unsent.length > 0) await quota?.takeBack(unsent.length);
  await finish();
  return { admitted, outcomes };
}

/** Stores the calls that may be sent. A session's meter does that as it counts them. */
async function admit(
  { callRecord, log, meter, stop }: SendParts,
  session: ToolSession,
  calls: CheckedCall[],
  quota: DailyQuota | undefined,
): Promise<Admission & { records: NewCall[] }> {
  const { ownerId } = session;
  const nothing = { admitted: 0, refusal: undefined, finish: async () => {}, records: [] as NewCall[] };
  if (calls.length === 0) return nothing;
  const origin = originOf(session);
  let { records } = nothing;
  try {
    records = await Promise.all(
      calls.map(async ({ asked, found }) => callRecord.describe(origin, await attemptOf(asked, found))),
    );
    // A stopping server counts no more calls, since it might not get to send them.
    const admission = await stop.finishFirst(() =>
      ownerId === null ? callRecord.admit(records, quota) : meter.admit(ownerId, records),
    );
    return { ...nothing, ...admission, records };
  } catch (error) {
    return { ...nothing, refusal: explain(error, log), records };
  }
}

function countRefusal({ log, metrics }: Parts<'log' | 'metrics'>, cause: unknown): TollgateError {
  const error = explain(cause, log);
  metrics.toolRefusals.inc({ code: error.code });
  return error;
}

/** The outcome is stored before it is returned, so whoever has the reply finds it on record. */
async function sendAndRecord(
  { callRecord, log, metrics }: SendParts,
  session: ToolSession,
  call: CheckedCall,
  id: string,
): Promise<ToolOutcome> {
  const { toolkit, tool, asked, send } = call;
  session.onRecorded?.(id);
  const startedAt = performance.now();
  // The slug of an import is a tenant's own word.
  const ended = metrics.startToolCalls(toolkit.kind === 'imported' ? 'imported' : toolkit.slug, 1);
  const outcome = await send().catch((error) => explain(error, log));
  const error = outcome instanceof TollgateError ? outcome : undefined;
  ended(error ? 0 : 1);
  asked.progress?.finish();
  const ms = Math.round(performance.now() - startedAt);
  const caller = { workspace: session.workspaceId, tool_session: session.id || undefined };
  log.info({ tool: tool.slug, ...caller, error: error?.code, ms }, 'tool call');
  await callRecord.end({ id, ...endingOf(call, error ?? asked.refusalByApp?.(), ms) });
  return outcome;
}
