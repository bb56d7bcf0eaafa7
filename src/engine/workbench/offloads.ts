import { fit, fitsIn, sizeOf } from '../../base/fit.ts';
import { readInPieces } from '../../base/large-json/read.ts';
import type { Parts } from '../../base/parts.ts';
import { holdingReplies } from '../../base/reply-memory.ts';
import { structureOf } from '../results/condense.ts';
import { type ReadParts, type ResultParts, storedJson, storeResult } from '../results/results.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { MOUNT } from './host.ts';

/** Under the mount. */
export const OFFLOAD_FOLDER = 'mex';

export interface RemoteFileInfo {
  file_path: string;
  message: string;
}

/** A result in a saved batch. If it is `stored_as` a result of its own, that takes the place of its data in the file. */
type Saved = ToolData & { stored_as?: string | undefined };

export type PreviewParts = ResultParts & Parts<'workbenches'>;

/** However low the threshold, a preview has room to show something. */
export const LEAST_PREVIEW_CHARS = 400;
/** Room for `remote_file_info`. */
export const FILE_INFO_CHARS = 250;
const STRUCTURE_CHARS = 1500;

/** Keeps results for a file that is made when the workbench is next used. Undefined if it could not. */
export async function offload(
  parts: ResultParts,
  toolSessionId: string,
  results: Saved[],
): Promise<RemoteFileInfo | undefined> {
  const refersTo = results.flatMap(({ stored_as }) => stored_as ?? []);
  const result_id = await storeResult(parts, toolSessionId, { results }, refersTo);
  if (!result_id) return undefined;
  try {
    await parts.db.insertInto('offloads').values({ result_id }).execute();
  } catch (err) {
    parts.log.warn({ err }, 'could not save a result for the workbench');
    return undefined;
  }
  return {
    file_path: `${MOUNT}/${OFFLOAD_FOLDER}/${result_id}.json`,
    message: 'Saved uncut for COMPOSIO_REMOTE_WORKBENCH, as {results: [{response: {data}}]}.',
  };
}

export async function pendingOffloads({ db }: Parts<'db'>, toolSessionId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('results')
    .innerJoin('offloads', 'result_id', 'id')
    .select('id')
    .where('tool_session_id', '=', toolSessionId)
    .execute();
  return rows.map(({ id }) => id);
}

/** For each, a line with its file's name and size, and then its bytes. One is in memory at a time. */
export async function* offloadStream(
  parts: ReadParts,
  toolSessionId: string,
  ids: string[],
): AsyncGenerator<Buffer> {
  for (const id of ids) {
    const pieces = await fileOf(parts, toolSessionId, id);
    if (!pieces) continue;
    yield Buffer.from(`${id}.json ${pieces.reduce((sum, { length }) => sum + length, 0)}\n`);
    yield* pieces;
  }
}

/** Undefined if any of the file's results has been deleted to make room. */
function fileOf(parts: ReadParts, toolSessionId: string, id: string): Promise<Buffer[] | undefined> {
  return holdingReplies(parts.limits, toolSessionId, async () => {
    const json = await storedJson(parts, toolSessionId, id);
    if (!json?.includes('"stored_as":')) return json && [json];
    const { results } = (await readInPieces(json)) as { results: Saved[] };
    const pieces: Buffer[] = [Buffer.from('{"results":[')];
    for (const [at, { stored_as, ...result }] of results.entries()) {
      if (at > 0) pieces.push(Buffer.from(','));
      if (!stored_as) {
        pieces.push(Buffer.from(JSON.stringify(result)));
        continue;
      }
      const data = await storedJson(parts, toolSessionId, stored_as);
      if (!data) return undefined;
      const { response: _cut, ...head } = result;
      const start = `${JSON.stringify(head).slice(0, -1)},"response":{"successful":true,"data":`;
      pieces.push(Buffer.from(start), data, Buffer.from('}}'));
    }
    return [...pieces, Buffer.from(']}')];
  });
}

export async function forgetOffloads({ db }: Parts<'db'>, ids: string[]): Promise<void> {
  await db.deleteFrom('offloads').where('result_id', 'in', ids).execute();
}

export function canOffload({ workbenches }: Parts<'workbenches'>, { options }: ToolSession): boolean {
  return options.workbench.enable && workbenches.availability.isLikely;
}

/** A preview of saved data, in about `room` characters. */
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
