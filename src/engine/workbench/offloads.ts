import { readInPieces } from '../../base/large-json/read.ts';
import type { Parts } from '../../base/parts.ts';
import { holdingReplies } from '../../base/reply-memory.ts';
import { storedJson, storeResult } from '../results/results.ts';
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

/** Keeps results for a file that is made when the workbench is next used. Undefined if it could not. */
export async function offload(
  parts: Parts<'db' | 'cipher' | 'clock' | 'limits' | 'log'>,
  toolSessionId: string,
  results: Saved[],
): Promise<RemoteFileInfo | undefined> {
  const result_id = await storeResult(
    parts,
    toolSessionId,
    { results },
    results.flatMap(({ stored_as }) => stored_as ?? []),
  );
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
  parts: Parts<'db' | 'cipher' | 'knownValues' | 'limits'>,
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

/** Undefined if any of it has had to make room for later results. */
function fileOf(
  parts: Parts<'db' | 'cipher' | 'knownValues' | 'limits'>,
  toolSessionId: string,
  id: string,
): Promise<Buffer[] | undefined> {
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
