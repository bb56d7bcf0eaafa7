import type { AccountRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import { chooseAccount } from '../accounts/choose.ts';
import { grantOf } from '../accounts/grants.ts';
import { needsNoAccount } from '../auth/methods.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import { unknownTool } from '../catalog/unknown-tool.ts';
import type { Engine } from '../engine.ts';
import { allowsTool } from '../tool-sessions/filters.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { Tool, ToolData } from '../toolkit/tool.ts';
import type { Admission } from './meter.ts';

export interface ToolCall {
  /** A slug, or a tool that is in no catalog. */
  tool: string | CatalogEntry;
  arguments: unknown;
  /** An account's id or alias. */
  account?: string | undefined;
}

/** Each form is scrubbed again: a tool may decode what the app sent, such as a file, and so uncover the credential. */
export interface ToolResult {
  whole(): ToolData;
  /** Without what would only fill an agent's context. */
  forAgent(): ToolData;
}

export type ToolOutcome = ToolResult | TollgateError;

interface ReadyCall {
  tool: Tool;
  send(): Promise<ToolResult>;
}

/**
 * The one door for app tools: policy, account, arguments, meter, send. Every route comes through here, so none
 * can skip a step. The calls run in parallel and fail one by one; the outcomes are in the order of the calls.
 */
export async function executeTools(
  engine: Engine,
  session: ToolSession,
  calls: ToolCall[],
): Promise<ToolOutcome[]> {
  const accounts = await engine.accounts.all(session);
  const checked = await Promise.all(
    calls.map((call) => check(engine, session, accounts, call).catch((error) => explain(error, engine.log))),
  );

  const ready = checked.filter((call): call is ReadyCall => !(call instanceof TollgateError));
  const { admitted, refusal, finish } = await admit(engine, session, ready);

  const outcomes = await Promise.all(
    checked.map((call): ToolOutcome | Promise<ToolOutcome> => {
      if (call instanceof TollgateError) return call;
      return ready.indexOf(call) < admitted
        ? sendAndLog(engine, session, call)
        : explain(refusal, engine.log);
    }),
  );
  await finish();
  return outcomes;
}

export async function executeTool(
  engine: Engine,
  session: ToolSession,
  call: ToolCall,
): Promise<ToolOutcome> {
  return (await executeTools(engine, session, [call]))[0] as ToolOutcome;
}

async function check(
  engine: Engine,
  session: ToolSession,
  accounts: AccountRow[],
  call: ToolCall,
): Promise<ReadyCall> {
  const isAllowed = (entry: CatalogEntry): boolean => allowsTool(session.filters, entry);
  const entry = typeof call.tool === 'string' ? session.catalog.findTool(call.tool) : call.tool;
  if (!entry) throw unknownTool(session.catalog, String(call.tool), isAllowed);
  const { toolkit, tool } = entry;
  if (!isAllowed(entry)) {
    throw new TollgateError(
      'tool_not_allowed',
      `${tool.slug} is not allowed in this session. Its toolkits, tools and tags filters decide that, and only a person can change them.`,
    );
  }
  const account = needsNoAccount(toolkit)
    ? undefined
    : chooseAccount(session, toolkit, accounts, call.account);
  const run = prepare(tool, call.arguments);
  const grant = grantOf(engine, toolkit, account);
  // A token that is due is refreshed now, so that a call whose account turns out dead is not counted.
  const credential = await grant.current();

  async function send(): Promise<ToolResult> {
    const data = await run(engine.apps.connect(toolkit, grant, tool.tags.includes('readOnlyHint')));
    return {
      whole: () => credential.scrub(data),
      forAgent: () => credential.scrub(tool.forAgent?.(data) ?? data),
    };
  }
  return { tool, send };
}

/** Models and Python code send null for what they leave unset. Where a tool takes null, it means something and stays. */
function prepare(tool: Tool, args: unknown): ReturnType<Tool['prepare']> {
  try {
    return tool.prepare(args);
  } catch (error) {
    const param = error instanceof TollgateError ? error.param : null;
    if (param === null || Object(args)[param] !== null) throw error;
    const { [param]: _unset, ...rest } = args as ToolData;
    return prepare(tool, rest);
  }
}

async function admit(engine: Engine, { ownerId }: ToolSession, ready: ReadyCall[]): Promise<Admission> {
  const unmetered: Admission = { admitted: ready.length, refusal: undefined, finish: async () => {} };
  if (ownerId === null || ready.length === 0) return unmetered;
  try {
    return await engine.meter.admit(
      ownerId,
      ready.map(({ tool }) => tool.slug),
    );
  } catch (error) {
    return { ...unmetered, admitted: 0, refusal: explain(error, engine.log) };
  }
}

async function sendAndLog(
  { log }: Engine,
  session: ToolSession,
  { tool, send }: ReadyCall,
): Promise<ToolOutcome> {
  const startedAt = performance.now();
  const outcome = await send().catch((error) => explain(error, log));
  const facts = {
    tool: tool.slug,
    workspace: session.workspaceId,
    tool_session: session.id || undefined,
    error: outcome instanceof TollgateError ? outcome.code : undefined,
    ms: Math.round(performance.now() - startedAt),
  };
  log.info(facts, 'tool call');
  return outcome;
}
