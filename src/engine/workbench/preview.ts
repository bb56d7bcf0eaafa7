import { fit, fitsIn, sizeOf } from '../../base/fit.ts';
import type { Parts } from '../../base/parts.ts';
import { structureOf } from '../results/condense.ts';
import type { ResultParts } from '../results/results.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { offload } from './offloads.ts';

type PreviewParts = ResultParts & Parts<'workbenches'>;

/** However low the threshold, a preview has room to show something. */
export const LEAST_PREVIEW_CHARS = 400;
/** Room for `remote_file_info`. */
export const FILE_INFO_CHARS = 250;
const STRUCTURE_CHARS = 1500;

export function canOffload({ workbenches }: Parts<'workbenches'>, { options }: ToolSession): boolean {
  return options.workbench.enable && workbenches.availability.isLikely;
}

/** What stands for data that was saved, in about `room` characters. */
export function preview(data: unknown, room: number, structure = structureOf(data)): ToolData {
  const structure_info = fit(structure, Math.min(STRUCTURE_CHARS, Math.floor(room / 4)));
  const frame = sizeOf({ data_preview: 0, structure_info });
  return { data_preview: fit(data, room - frame), structure_info };
}

/** For a call that asks for it: one tool's data, or if that is large, its preview and its file. */
export async function offloadIfLarge(
  parts: PreviewParts,
  session: ToolSession,
  tool_slug: string,
  data: ToolData,
): Promise<ToolData> {
  const { tool_result_chars } = parts.limits;
  const threshold = session.options.workbench.auto_offload_threshold ?? tool_result_chars;
  if (fitsIn(data, threshold) || !canOffload(parts, session)) return data;
  const remote_file_info = await offload(parts, session.id, [
    { index: 0, tool_slug, response: { successful: true, data } },
  ]);
  const room = Math.max(LEAST_PREVIEW_CHARS, Math.min(threshold, tool_result_chars) - FILE_INFO_CHARS);
  return remote_file_info ? { ...preview(data, room), remote_file_info } : data;
}
