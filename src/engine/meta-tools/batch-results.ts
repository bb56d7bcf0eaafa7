import { TollgateError } from '../../base/errors.ts';
import { fitEach, sizeOf } from '../../base/fit.ts';
import type { Parts } from '../../base/parts.ts';
import type { Condensed } from '../results/condense.ts';
import { READ_RESULT, type ResultParts, stillStored, storeResult } from '../results/results.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { offload, type RemoteFileInfo } from '../workbench/offloads.ts';
import { canOffload, FILE_INFO_CHARS, LEAST_PREVIEW_CHARS, preview } from '../workbench/preview.ts';

type BatchResultsParts = ResultParts & Parts<'workbenches'>;

interface Finished {
  index: number;
  tool_slug: string;
  /** Its data or its error. */
  outcome: unknown;
  /** If the outcome is what is left of a result that has been stored. */
  condensed: Condensed | undefined;
}

/** The results of a batch within `budget`. What is cut is stored, and with a workbench the batch is saved as a file too. */
export async function presentBatch(
  parts: BatchResultsParts,
  session: ToolSession,
  items: Finished[],
  budget: number,
  mustSave: boolean,
): Promise<{ results: ToolData[]; remote_file_info: RemoteFileInfo | undefined }> {
  // An error's text stands twice in a result.
  const values = items.map(({ outcome }) =>
    outcome instanceof TollgateError ? [outcome.message, outcome.message] : outcome,
  );
  const threshold = session.options.workbench.auto_offload_threshold ?? budget;
  const isLarge =
    items.some(({ condensed }) => condensed) ||
    values.reduce((sum: number, value) => sum + sizeOf(value), 0) > Math.min(threshold, budget);
  const stored = await stillStored(
    parts,
    items.flatMap(({ condensed }) => condensed?.id ?? []),
  );
  const storedAs = ({ condensed }: Finished): string | undefined => stored.find((id) => id === condensed?.id);
  const isSaved = (mustSave || isLarge) && items.some(isFromApp) && canOffload(parts, session);
  const remote_file_info = isSaved
    ? await offload(
        parts,
        session.id,
        items.map((item) => ({ ...resultOf(item, values[item.index]), stored_as: storedAs(item) })),
      )
    : undefined;

  // The threshold holds down only what apps sent: an error or a page that was asked for needs its room.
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
    return {
      ...result,
      response: { successful: true, ...preview(outcome, sizeOf(fitted[index]), condensed?.structure) },
      result_id,
    };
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
