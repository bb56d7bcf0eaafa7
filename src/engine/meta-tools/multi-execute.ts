import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import { slugArgument } from '../catalog/catalog.ts';
import type { ToolResult } from '../execution/check-call.ts';
import { envelope } from '../execution/envelope.ts';
import { type ExecutionParts, executeTools, type ToolOutcome } from '../execution/execute.ts';
import { type Condensed, condense } from '../results/condense.ts';
import { fieldsArgument, READ_RESULT, resultReader } from '../results/results.ts';
import { selectFields } from '../results/select.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { presentBatch } from './batch-results.ts';
import { defineMetaTool } from './meta-tool.ts';

/** Room for the envelope, the counts and `next_steps`, and for what goes around each result. */
const FRAME_CHARS = 700;
const ITEM_FRAME_CHARS = 130;

const HOW_TO_READ_ON =
  `Results were cut where marked. Do not run a tool again for the rest: run ${READ_RESULT} here, with the arguments ` +
  '{result_id, path?, offset?, fields?}. "path" is dotted, such as "messages" or "messages.3.body"; "offset" counts the ' +
  'items of a list or the characters of a text; "fields" keeps only some fields. It is free.';

const itemSchema = z.object({
  tool_slug: slugArgument,
  arguments: z.looseObject({}).default({}).describe("As the tool's input schema has them"),
  account: z.string().max(256).nullish().describe("An account's id or alias, where there are several"),
  fields: fieldsArgument.nullish().describe('Return only these fields of the result, such as "issues.title"'),
});

type Item = z.output<typeof itemSchema>;

export const multiExecute = defineMetaTool({
  slug: 'COMPOSIO_MULTI_EXECUTE_TOOL',
  description:
    'Run app tools that COMPOSIO_SEARCH_TOOLS found. The tools of one batch run in parallel and succeed or fail ' +
    "one by one, so batch only calls that do not need each other's results.",
  annotations: { destructiveHint: true, openWorldHint: true },
  input: z.object({
    tools: z.array(itemSchema).min(1),
    sync_response_to_workbench: z
      .boolean()
      .nullish()
      .catch(false)
      .describe('Also save the results as a file in the workbench, if there is one'),
  }),

  async run(parts, session, { tools, sync_response_to_workbench }) {
    const { batch_tools, tool_result_chars } = parts.limits;
    if (tools.length > batch_tools) {
      throw new TollgateError(
        'invalid_arguments',
        `A batch holds at most ${batch_tools} tools (limits.batch_tools) and this one has ${tools.length}. None ran. Split it.`,
      );
    }
    const budget = tools.reduce(
      (left, { tool_slug }) => left - ITEM_FRAME_CHARS - tool_slug.length,
      tool_result_chars - FRAME_CHARS,
    );
    const { outcomes, condensed } = await runAll(parts, session, tools, budget);
    const failures = outcomes.filter((outcome) => outcome instanceof TollgateError).length;
    const items = tools.map((item, index) => ({
      index,
      tool_slug: item.tool_slug,
      outcome: outcomes[index],
      condensed: condensed.get(item),
    }));
    const { results, remote_file_info } = await presentBatch(
      parts,
      session,
      items,
      budget,
      sync_response_to_workbench === true,
    );
    return envelope(
      {
        results,
        total_count: tools.length,
        success_count: tools.length - failures,
        error_count: failures,
        remote_file_info,
        ...(results.some(({ result_id }) => result_id) && { next_steps: HOW_TO_READ_ON }),
      },
      failures > 0 ? `${failures} of ${tools.length} tools failed.` : null,
    );
  },
});

/** For each item, its data or its error. Data that is over the budget by itself is stored and cut as it arrives. */
async function runAll(
  parts: ExecutionParts,
  session: ToolSession,
  items: Item[],
  budget: number,
): Promise<{ outcomes: unknown[]; condensed: Map<Item, Condensed> }> {
  const condensed = new Map<Item, Condensed>();
  async function shrink(item: Item, result: ToolResult): Promise<ToolData> {
    const data = (
      item.fields?.length ? await selectFields(await result.whole(), item.fields) : await result.forAgent()
    ) as ToolData;
    const cut = await condense(parts, session.id, data, budget);
    if (cut) condensed.set(item, cut);
    return cut?.data ?? data;
  }
  const calls = items.filter(({ tool_slug }) => tool_slug.toUpperCase() !== READ_RESULT);
  const outcomes = await executeTools(
    parts,
    session,
    calls.map((call) => ({
      tool: call.tool_slug,
      arguments: call.arguments,
      account: call.account || undefined,
      shrink: (result) => shrink(call, result),
    })),
  );
  const read = resultReader(parts, session.id);
  const dataOf = async (item: Item, outcome: ToolOutcome | undefined): Promise<unknown> => {
    if (!outcome) return read(item.arguments, Math.floor(budget / items.length));
    return outcome instanceof TollgateError ? outcome : outcome.forAgent();
  };
  const all = items.map((item) =>
    dataOf(item, outcomes[calls.indexOf(item)]).catch((error) => explain(error, parts.log)),
  );
  return { outcomes: await Promise.all(all), condensed };
}
