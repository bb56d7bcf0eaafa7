import type { Services } from '../../base/services.ts';
import { storedText, storeResult } from '../results/results.ts';
import { MOUNT } from './host.ts';

/** Under the mount. */
export const OFFLOAD_FOLDER = 'mex';

export interface RemoteFileInfo {
  file_path: string;
  message: string;
}

/** Keeps results for a file that is made when the workbench is next used. Undefined if it could not. */
export async function offload(
  services: Services,
  toolSessionId: string,
  results: unknown[],
): Promise<RemoteFileInfo | undefined> {
  const result_id = await storeResult(services, toolSessionId, { results });
  if (!result_id) return undefined;
  try {
    await services.db.insertInto('offloads').values({ result_id }).execute();
  } catch (err) {
    services.log.warn({ err }, 'could not save a result for the workbench');
    return undefined;
  }
  return {
    file_path: `${MOUNT}/${OFFLOAD_FOLDER}/${result_id}.json`,
    message: 'Saved uncut for COMPOSIO_REMOTE_WORKBENCH, as {results: [{response: {data}}]}.',
  };
}

export async function pendingOffloads({ db }: Services, toolSessionId: string): Promise<string[]> {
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
  services: Services,
  toolSessionId: string,
  ids: string[],
): AsyncGenerator<Buffer> {
  for (const id of ids) {
    const text = await storedText(services, toolSessionId, id);
    if (text) yield Buffer.from(`${id}.json ${Buffer.byteLength(text)}\n${text}`);
  }
}

export async function forgetOffloads({ db }: Services, ids: string[]): Promise<void> {
  await db.deleteFrom('offloads').where('result_id', 'in', ids).execute();
}
