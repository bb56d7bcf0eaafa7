import { TollgateError } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import { awaitApproval, useUp } from '../approvals/ask.ts';
import { needsApproval } from '../approvals/rule.ts';
import type { Engine } from '../engine.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { ReplyReader } from './app-reply.ts';
import { type CheckedCall, checkCall, type ToolCall, type ToolResult } from './check.ts';
import type { Admission } from './meter.ts';

export type ToolOutcome = ToolResult | TollgateError;

/**
 * The one door for app tools: policy, account, arguments, approval, meter, send. Every route comes through here,
 * so none can skip a step. The calls run in parallel and fail one by one; the outcomes are in the order of the calls.
 */
export async function executeTools(
  engine: Engine,
  session: ToolSession,
  calls: ToolCall[],
): Promise<ToolOutcome[]> {
  const fail = (error: unknown): TollgateError => refuse(engine, error);
  const accounts = await engine.accounts.all(session);
  const checked = await Promise.all(
    calls.map((call) => checkCall(engine, session, accounts, call).catch(fail)),
  );
  const free = checked.filter(
    (call): call is CheckedCall =>
      !(call instanceof TollgateError || needsApproval(session.options.require_approval, call)),
  );
  const sending = meterAndSend(engine, session, free);

  return Promise.all(
    checked.map(async (call, at) => {
      if (call instanceof TollgateError) return call;
      if (free.includes(call)) return (await sending).outcomes[free.indexOf(call)] as ToolOutcome;
      return sendOnceApproved(engine, session, call, calls[at]?.arguments).catch(fail);
    }),
  );
}

export async function executeTool(
  engine: Engine,
  session: ToolSession,
  call: ToolCall,
): Promise<ToolOutcome> {
  return (await executeTools(engine, session, [call]))[0] as ToolOutcome;
}

async function sendOnceApproved(
  engine: Engine,
  asked: ToolSession,
  { tool, account }: CheckedCall,
  args: unknown,
): Promise<ToolOutcome> {
  const approval = await awaitApproval(engine, asked, { tool: tool.slug, account, arguments: args });
  // The filters or the account may have changed while it waited.
  const session = await engine.toolSessions.get(asked.workspaceId, asked.id);
  const accounts = await engine.accounts.all(session);
  const call = await checkCall(engine, session, accounts, {
    tool: tool.slug,
    arguments: args,
    account: account?.id,
  });
  if (call.account?.connected_at !== account?.connected_at) {
    throw new TollgateError(
      'approval_denied',
      `${tool.slug} has not run: its account was connected anew. Repeat the call.`,
    );
  }
  const giveBack = await useUp(engine, approval);
  const { admitted, outcomes } = await meterAndSend(engine, session, [call]);
  if (admitted === 0) await giveBack();
  return outcomes[0] as ToolOutcome;
}

async function meterAndSend(
  engine: Engine,
  session: ToolSession,
  calls: CheckedCall[],
): Promise<{ admitted: number; outcomes: ToolOutcome[] }> {
  const { admitted, refusal, finish } = await admit(engine, session, calls);
  const reader = new ReplyReader(engine.limits, session.id);
  const outcomes = await Promise.all(
    calls.map((call, at) =>
      at < admitted ? sendAndLog(engine, session, call, reader) : refuse(engine, refusal),
    ),
  ).finally(() => reader.close());
  await finish();
  return { admitted, outcomes };
}

async function admit(engine: Engine, { ownerId }: ToolSession, calls: CheckedCall[]): Promise<Admission> {
  const unmetered: Admission = { admitted: calls.length, refusal: undefined, finish: async () => {} };
  if (ownerId === null || calls.length === 0) return unmetered;
  try {
    return await engine.meter.admit(
      ownerId,
      calls.map(({ tool }) => tool.slug),
    );
  } catch (error) {
    return { ...unmetered, admitted: 0, refusal: explain(error, engine.log) };
  }
}

function refuse({ log, metrics }: Engine, cause: unknown): TollgateError {
  const error = explain(cause, log);
  metrics.toolRefusals.inc({ code: error.code });
  return error;
}

async function sendAndLog(
  { log, metrics, catalogs }: Engine,
  session: ToolSession,
  { toolkit, tool, send }: CheckedCall,
  reader: ReplyReader,
): Promise<ToolOutcome> {
  const startedAt = performance.now();
  // The slug of an import is a tenant's own word.
  const isBuiltIn = catalogs.builtIn.findToolkit(toolkit.slug) === toolkit;
  const ended = metrics.sending(isBuiltIn ? toolkit.slug : 'imported', 1);
  const outcome = await send(reader).catch((error) => explain(error, log));
  const error = outcome instanceof TollgateError ? outcome.code : undefined;
  ended(error ? 0 : 1);
  const facts = {
    tool: tool.slug,
    workspace: session.workspaceId,
    tool_session: session.id || undefined,
    error,
    ms: Math.round(performance.now() - startedAt),
  };
  log.info(facts, 'tool call');
  return outcome;
}
