import type { AccountRow } from '../../base/database/tables.ts';
import { TollgateError } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import { didYouMean } from '../../base/nearest.ts';
import { chooseAccount, usableAccounts } from '../accounts/choose.ts';
import { fixedGrant } from '../accounts/credential.ts';
import type { Engine } from '../engine.ts';
import { allowsTool, allowsToolkit } from '../tool-sessions/filters.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { Tool, ToolData } from '../toolkit/tool.ts';
import type { Admission } from './meter.ts';

export interface ToolCall {
  slug: string;
  arguments: unknown;
  /** An account's id or alias. */
  account: string | undefined;
}

interface ToolResult {
  data: ToolData;
  /** The same, without what would only fill an agent's context. */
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
  const accounts = await engine.accounts.active(session);
  const checked = calls.map((call) => {
    try {
      return check(engine, session, accounts, call);
    } catch (error) {
      return explain(error, engine.log);
    }
  });

  const ready = checked.filter((call): call is ReadyCall => !(call instanceof TollgateError));
  const { admitted, refusal, finish } = await admit(engine, session, ready);

  const outcomes = await Promise.all(
    checked.map(async (call): Promise<ToolOutcome> => {
      if (call instanceof TollgateError) return call;
      if (ready.indexOf(call) >= admitted) return explain(refusal, engine.log);
      try {
        return await call.send();
      } catch (error) {
        return explain(error, engine.log);
      }
    }),
  );
  await finish();
  return outcomes;
}

function check(engine: Engine, session: ToolSession, accounts: AccountRow[], call: ToolCall): ReadyCall {
  const entry = engine.catalog.findTool(call.slug);
  if (!entry) {
    const hint = didYouMean(call.slug, allowedSlugs(engine, session));
    throw new TollgateError('unknown_tool', `There is no tool "${call.slug}".${hint}`);
  }
  const { toolkit, tool } = entry;
  if (!allowsTool(session.filters, entry)) {
    throw new TollgateError(
      'tool_not_allowed',
      `${tool.slug} is not allowed in this session. Its toolkits, tools and tags filters decide that, and only a person can change them.`,
    );
  }
  const account = chooseAccount(
    usableAccounts(accounts, toolkit, session.pins[toolkit.slug]),
    toolkit,
    call.account,
  );
  const run = tool.prepare(call.arguments);
  const token = engine.accounts.tokenOf(account);
  async function send(): Promise<ToolResult> {
    const grant = fixedGrant({ scheme: 'BEARER_TOKEN', directions: '' }, { token: token.reveal() });
    const data = await run(engine.apps.connect(toolkit, grant, tool.tags.includes('readOnlyHint')));
    const credential = await grant.current();
    // A tool's view may decode what the app sent, such as a file, and so uncover the token.
    return { data, forAgent: () => (tool.forAgent ? credential.scrub(tool.forAgent(data)) : data) };
  }
  return { tool, send };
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

export function allowedSlugs({ catalog }: Engine, { filters }: ToolSession): string[] {
  return catalog.toolkits
    .filter(({ slug }) => allowsToolkit(filters, slug))
    .flatMap((toolkit) =>
      toolkit.tools.filter((tool) => allowsTool(filters, { toolkit, tool })).map(({ slug }) => slug),
    );
}
