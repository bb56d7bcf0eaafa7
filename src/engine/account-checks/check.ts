import pMap from 'p-map';
import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { connectCommand } from '../accounts/connect-advice.ts';
import { type ExecutionParts, executeTool, type ToolOutcome } from '../execution/execute.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { AppRefusal, waitAfter } from '../toolkit/app.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { FoundValues } from './found-values.ts';
import { mistypedFields } from './result-fields.ts';

/** Of a toolkit that has no hand-written tools. It may have hundreds. */
const MAX_COMPILED = 25;
const AT_ONCE = 3;
/** Any other error, such as a missing account, would be the same for every tool, and ends the check. */
const ABOUT_ONE_TOOL = ['app_error', 'invalid_arguments', 'internal_error', 'request_too_large'];

/** In the report's order. */
const OUTCOMES = ['failed', 'unclear', 'skipped', 'passed'] as const;

const lineSchema = z.object({
  tool: z.string(),
  outcome: z
    .enum(OUTCOMES)
    .describe('"unclear": it was refused, perhaps only because an argument was guessed wrongly'),
  detail: z
    .string()
    .describe("In Tollgate's own words, with nothing of the account's data or of the app's reply"),
});

export const checkReportSchema = z
  .object({ toolkit: z.string(), tools: z.array(lineSchema) })
  .meta({ id: 'ToolkitCheck' });

type Line = z.output<typeof lineSchema>;
export type CheckReport = z.output<typeof checkReportSchema>;

/**
 * Tries a toolkit's read-only tools on an account. Each round runs those whose arguments the earlier results supply, so
 * a list of projects leads to a project, and that to its issues.
 */
export async function checkToolkit(
  parts: ExecutionParts,
  session: ToolSession,
  toolkit: Toolkit,
  account: string | undefined,
): Promise<CheckReport> {
  const found = new FoundValues(parts.clock.now());
  const lines = new Map<Tool, Line>();
  const tools = toolsToTry(toolkit);
  const isReady = (tool: Tool): boolean => !lines.has(tool) && found.argumentsFor(tool).lacking.length === 0;

  const wantingFilter = new Set<Tool>();

  async function tryTool(tool: Tool, args = found.argumentsFor(tool).args): Promise<void> {
    const outcome = await executeTool(parts, session, { tool: tool.slug, arguments: args, account });
    const error = outcome instanceof TollgateError ? outcome : undefined;
    // The usual message is for an agent.
    if (error?.code === 'no_connected_account' && !account)
      throw new TollgateError(
        error.code,
        `No ${toolkit.name} account is connected. Run: ${connectCommand(toolkit, session.isPersonal)}`,
      );
    if (error && !ABOUT_ONE_TOOL.includes(error.code)) throw error;
    if (error?.code === 'invalid_arguments' && Object.keys(args).length === 0) wantingFilter.add(tool);
    const result = outcome instanceof TollgateError ? undefined : await outcome.whole();
    if (result) found.learn(tool, args, result);
    const mistyped = mistypedFields(result, tool.outputSchema());
    lines.set(tool, { tool: tool.slug, ...verdictOf(outcome, Object.keys(args), mistyped) });
  }

  /** Those with the fewest arguments go first, so that a project's issues are listed before one of them is read. */
  function nextRound(): Tool[] {
    const rounds = Map.groupBy(
      tools.filter(isReady),
      (tool) => Object.keys(found.argumentsFor(tool).args).length,
    );
    return rounds.get(Math.min(...rounds.keys())) ?? [];
  }

  for (let ready = nextRound(); ready.length > 0; ready = nextRound()) {
    await pMap(ready, (tool) => tryTool(tool), { concurrency: AT_ONCE });
    for (const tool of wantingFilter) {
      const filter = found.filterFor(tool);
      if (filter && wantingFilter.delete(tool)) await tryTool(tool, filter);
    }
  }

  const skipped = (tool: Tool): Line => ({
    tool: tool.slug,
    outcome: 'skipped',
    detail: `No other result gave a value for ${found.argumentsFor(tool).lacking.join(', ')}.`,
  });
  const report = tools.map((tool) => lines.get(tool) ?? skipped(tool));
  return {
    toolkit: toolkit.slug,
    tools: report.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome)),
  };
}

function toolsToTry({ kind, tools }: Toolkit): Tool[] {
  const reading = tools.filter(({ tags, aliasOf }) => tags.includes('readOnlyHint') && !aliasOf);
  return kind === 'written'
    ? reading.filter(({ isCompiled }) => !isCompiled)
    : reading.slice(0, MAX_COMPILED);
}

/** An error's message may quote the account's data, so only its status or its code is told. */
function verdictOf(outcome: ToolOutcome, guessed: string[], mistyped: string[]): Omit<Line, 'tool'> {
  if (!(outcome instanceof TollgateError)) {
    if (mistyped.length === 0) return { outcome: 'passed', detail: '' };
    return {
      outcome: 'failed',
      detail: `The app gave another type than the schema says for ${mistyped.join(', ')}.`,
    };
  }
  if (waitAfter(outcome) !== undefined) return { outcome: 'unclear', detail: "It met the app's rate limit." };
  if (outcome.code === 'invalid_arguments')
    return { outcome: 'skipped', detail: 'It needs arguments that could not be guessed.' };
  if (!(outcome instanceof AppRefusal))
    return { outcome: 'failed', detail: `It failed with ${outcome.code}.` };
  const { status } = outcome.reply;
  if (status === 401 || status === 403)
    return { outcome: 'failed', detail: `The app answered ${status}. Check the account's scopes and plan.` };
  if (guessed.length === 0 || status >= 500)
    return { outcome: 'failed', detail: `The app answered ${status}.` };
  return {
    outcome: 'unclear',
    detail: `The app answered ${status}, with a guess for ${guessed.join(', ')}.`,
  };
}
