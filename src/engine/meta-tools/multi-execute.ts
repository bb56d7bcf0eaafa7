import { z } from 'zod';
import { codeOf, TollgateError } from '../../base/errors.ts';
import { fitEach, sizeOf } from '../../base/fit.ts';
import { explain } from '../../base/log.ts';
import { slugArgument } from '../catalog/catalog.ts';
import type { ToolResult } from '../execution/check-call.ts';
import { envelope } from '../execution/envelope.ts';
import { type ExecutionParts, executeTools, refuseCall, type ToolOutcome } from '../execution/execute.ts';
import { type Block, roomInReply } from '../results/blocks.ts';
import { type Condensed, condense } from '../results/condense.ts';
import { fieldsArgument, READ_RESULT, resultReader, stillStored, storeResult } from '../results/results.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import {
  canOffload,
  FILE_INFO_CHARS,
  LEAST_PREVIEW_CHARS,
  offload,
  type PreviewParts,
  preview,
  type RemoteFileInfo,
} from '../workbench/offloads.ts';
import { defineMetaTool, type MetaTool } from './meta-tool.ts';

/** Room for the envelope, the counts and `next_steps`, and for what goes around each result. */
const FRAME_CHARS = 700;
const ITEM_FRAME_CHARS = 130;
const BLOCK_NUMBER_CHARS = 22;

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

interface Finished {
  index: number;
  tool_slug: string;
  /** Its data or its error. */
  outcome: unknown;
  /** Set if the outcome is a cut copy of a stored result. */
  condensed: Condensed | undefined;
  blocks: Block[];
}

const batchTool = defineMetaTool({
  slug: 'COMPOSIO_MULTI_EXECUTE_TOOL',
  description:
    'Run app tools that COMPOSIO_SEARCH_TOOLS found. The tools of one batch run in parallel and succeed or fail ' +
    "one by one, so batch only calls that do not need each other's results. Pictures come as image blocks after the JSON.",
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
    const items = await runAll(parts, session, tools, budget);
    const failures = items.filter(({ outcome }) => outcome instanceof TollgateError).length;
    const mustSave = sync_response_to_workbench === true;
    const blocks = items.flatMap((item) => item.blocks);
    const room = budget - blocks.length * BLOCK_NUMBER_CHARS;
    const { results, remote_file_info } = await presentBatch(parts, session, items, room, mustSave);
    const data = {
      results: results.map((result, at) => {
        // The JSON itself is block 0 of the reply.
        const numbers = items[at]?.blocks.map((block) => blocks.indexOf(block) + 1) ?? [];
        return numbers.length > 0 ? { ...result, content_blocks: numbers } : result;
      }),
      total_count: tools.length,
      success_count: tools.length - failures,
      error_count: failures,
      remote_file_info,
      ...(results.some(({ result_id }) => result_id) && { next_steps: HOW_TO_READ_ON }),
    };
    const error = failures > 0 ? `${failures} of ${tools.length} tools failed.` : null;
    return { ...envelope(data, error), ...(blocks.length > 0 && { blocks }) };
  },
});

/** A batch that is refused as a whole has one row on record, with all of its tools in the arguments. */
export const multiExecute: MetaTool = {
  ...batchTool,
  run: (parts, session, args) =>
    batchTool.run(parts, session, args).catch(async (error) => {
      if (codeOf(error) !== 'invalid_arguments') throw error;
      throw await refuseCall(parts, session, { tool: batchTool.slug, arguments: args }, error);
    }),
};

/** For each item, its data or its error. Data that is over the budget by itself is stored and cut as it arrives. */
async function runAll(
  parts: ExecutionParts,
  session: ToolSession,
  items: Item[],
  budget: number,
): Promise<Finished[]> {
  const condensed = new Map<Item, Condensed>();
  const attached = new Map<Item, Block[]>();
  const room = session.mcpClient && roomInReply(session.mcpClient);
  async function shrink(item: Item, result: ToolResult): Promise<ToolData> {
    const blocks = room && { blocks: [], room };
    const data = await result.forAgent({ fields: item.fields ?? undefined, blocks });
    if (blocks) attached.set(item, blocks.blocks);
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
  const finished = items.map(async (item, index) => {
    const outcome = await dataOf(item, outcomes[calls.indexOf(item)]).catch((error) =>
      explain(error, parts.log),
    );
    return {
      index,
      tool_slug: item.tool_slug,
      outcome,
      condensed: condensed.get(item),
      blocks: attached.get(item) ?? [],
    };
  });
  return Promise.all(finished);
}

/** The results of a batch within `budget`. What is cut is stored, and with a workbench the batch is saved as a file too. */
async function presentBatch(
  parts: PreviewParts,
  session: ToolSession,
  items: Finished[],
  budget: number,
  mustSave: boolean,
): Promise<{ results: ToolData[]; remote_file_info: RemoteFileInfo | undefined }> {
  // An error's text appears twice in a result.
  const values = items.map(({ outcome }) =>
    outcome instanceof TollgateError ? [outcome.message, outcome.message] : outcome,
  );
  const threshold = session.options.workbench.auto_offload_threshold ?? budget;
  const isLarge =
    items.some(({ condensed }) => condensed) ||
    values.reduce((sum: number, value) => sum + sizeOf(value), 0) > Math.min(threshold, budget);
  const condensedIds = items.flatMap(({ condensed }) => condensed?.id ?? []);
  const stored = await stillStored(parts, condensedIds);
  const storedAs = ({ condensed }: Finished): string | undefined => stored.find((id) => id === condensed?.id);
  const isSaved = (mustSave || isLarge) && items.some(isFromApp) && canOffload(parts, session);
  const asSaved = (item: Finished): ToolData => ({
    ...resultOf(item, values[item.index]),
    stored_as: storedAs(item),
  });
  const remote_file_info = isSaved ? await offload(parts, session.id, items.map(asSaved)) : undefined;

  // The threshold limits only what apps sent: an error, or a stored result that was asked for, keeps its room.
  const others = items.reduce((sum, item) => sum + (isFromApp(item) ? 0 : sizeOf(values[item.index])), 0);
  const forPreviews = Math.max(threshold, LEAST_PREVIEW_CHARS * items.length);
  const room = remote_file_info ? Math.min(budget - FILE_INFO_CHARS, forPreviews + others) : budget;
  const fitted = fitEach(values, room);

  const results = items.map(async (item): Promise<ToolData> => {
    const { index, outcome, condensed } = item;
    const result = resultOf(item, fitted[index]);
    if (outcome instanceof TollgateError || (fitted[index] === outcome && !condensed)) return result;
    const result_id = condensed ? storedAs(item) : await storeResult(parts, session.id, outcome);
    if (!remote_file_info || !isFromApp(item)) return { ...result, result_id };
    const shown = preview(outcome, sizeOf(fitted[index]), condensed?.structure);
    return { ...result, response: { successful: true, ...shown }, result_id };
  });
  return { results: await Promise.all(results), remote_file_info };
}

function isFromApp({ tool_slug, outcome }: Finished): boolean {
  return !(outcome instanceof TollgateError) && tool_slug.toUpperCase() !== READ_RESULT;
}

function resultOf({ outcome, index, tool_slug }: Finished, value: unknown): ToolData {
  const item = { index, tool_slug };
  if (!(outcome instanceof TollgateError)) return { ...item, response: { successful: true, data: value } };
  const [error] = [value].flat();
  return { ...item, response: { successful: false, data: {}, error }, error, error_code: outcome.code };
}
