import { z } from 'zod';
import { daysAgo } from '../../base/clock.ts';
import { updateRows } from '../../base/database/queries.ts';
import { TollgateError } from '../../base/errors.ts';
import { fit, fitsIn, sizeOf } from '../../base/fit.ts';
import { newId } from '../../base/ids.ts';
import { readInPieces } from '../../base/large-json/read.ts';
import type { Parts } from '../../base/parts.ts';
import { validate } from '../../base/validation.ts';
import type { Chore } from '../../base/work/chores.ts';
import { scrubBytesInPieces } from '../../credentials/scrubber/in-pieces.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { deleteInChunks, deleteOld, openChunks, sealInChunks } from './chunks.ts';
import { selectFields, valueAt } from './select.ts';

export type ResultParts = Parts<'db' | 'cipher' | 'clock' | 'limits' | 'log'>;
export type ReadParts = Parts<'db' | 'cipher' | 'knownValues' | 'limits'>;

/** Runs only as an item of a batch. It is not listed, since the list of meta tools must match Composio's. */
export const READ_RESULT = 'TOLLGATE_READ_RESULT';

const KEPT_PER_SESSION = 100;
/** Room for what goes around a value that is read. */
const FRAME_CHARS = 200;
/** Room for a direct tool's envelope, and for the way to the rest. */
const ENVELOPE_CHARS = 500;

export const fieldsArgument = z.array(z.string().max(256)).max(100);

const readSchema = z.strictObject({
  result_id: z.string(),
  path: z.string().max(1000).default(''),
  offset: z.coerce.number().int().min(0).default(0),
  fields: fieldsArgument.optional(),
});

/**
 * Stores the whole of a result that was cut. Returns undefined on failure, since the cut result must still go back.
 * To make room it deletes older results, except those in `refersTo`.
 */
export async function storeResult(
  parts: ResultParts,
  toolSessionId: string,
  data: unknown,
  refersTo: string[] = [],
): Promise<string | undefined> {
  const { db, clock, log } = parts;
  const id = newId('res');
  try {
    const { first, storeRest } = await sealInChunks(parts, { table: 'results', id }, data);
    const row = { id, tool_session_id: toolSessionId, created_at: clock.now(), sealed_data: first };
    await db
      .insertInto('results')
      .values({ ...row, size: first.length })
      .execute();
    const rest = await storeRest();
    if (rest > 0) await updateRows(db, 'results', { id }, { size: first.length + rest });
    await makeRoom(parts, toolSessionId, id, refersTo);
    return id;
  } catch (err) {
    log.warn({ err }, 'could not store a result that was cut');
    return undefined;
  }
}

async function makeRoom(
  parts: ResultParts,
  toolSessionId: string,
  latest: string,
  kept: string[],
): Promise<void> {
  const { db, limits } = parts;
  const own = await db
    .selectFrom('results')
    .select(['id', 'size'])
    .where('tool_session_id', '=', toolSessionId)
    .orderBy('id', 'desc')
    .execute();
  let left = limits.stored_results_bytes;
  for (const [at, { id, size }] of own.entries()) {
    left -= size;
    if (at === 0 || id === latest || kept.includes(id) || (left >= 0 && at < KEPT_PER_SESSION)) continue;
    await deleteInChunks(parts, { table: 'results', id });
  }
}

/** The `ids` whose results have not been deleted to make room. */
export async function stillStored({ db }: Parts<'db'>, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  return (await db.selectFrom('results').select('id').where('id', 'in', ids).execute()).map(({ id }) => id);
}

/** The result of a tool that an agent called directly, cut to its budget. */
export async function fitOrStore(
  parts: ResultParts,
  toolSessionId: string,
  data: ToolData,
): Promise<{ data: ToolData; id?: string | undefined }> {
  const fitted = fit(data, parts.limits.tool_result_chars - ENVELOPE_CHARS) as ToolData;
  return fitted === data ? { data } : { data: fitted, id: await storeResult(parts, toolSessionId, data) };
}

/** A stored result, as JSON, scrubbed of the values stored since. Undefined unless the tool session still has it. */
export async function storedJson(
  parts: ReadParts,
  toolSessionId: string,
  id: string,
): Promise<Buffer | undefined> {
  const row = await parts.db
    .selectFrom('results')
    .innerJoin('tool_sessions', 'tool_sessions.id', 'tool_session_id')
    .select(['sealed_data', 'workspace_id'])
    .where((each) => each.and({ 'results.id': id, tool_session_id: toolSessionId }))
    .executeTakeFirst();
  const json = row && (await openChunks(parts, { table: 'results', id }, row.sealed_data));
  return json && scrubBytesInPieces(await parts.knownValues.of(row.workspace_id), json);
}

/** Reads stored results for one call. Each is decrypted once, however many items of a batch ask for it. */
export function resultReader(
  parts: ReadParts,
  toolSessionId: string,
): (args: unknown, budget: number) => Promise<ToolData> {
  const opened = new Map<string, Promise<unknown>>();
  return async (args, budget) => {
    const { result_id: id, ...wanted } = validate(readSchema, args, 'invalid_arguments');
    const result = opened.get(id) ?? open(parts, toolSessionId, id);
    opened.set(id, result);
    return excerptOf(await result, wanted, budget);
  };
}

async function open(parts: ReadParts, toolSessionId: string, id: string): Promise<unknown> {
  const json = await storedJson(parts, toolSessionId, id);
  if (!json) {
    throw new TollgateError(
      'not_found',
      `This session has no such result. It keeps only its latest, for a day.`,
    );
  }
  return readInPieces(json);
}

/** As much as fits in `budget`. For a list or a text, `next_offset` says where to go on. */
async function excerptOf(
  result: unknown,
  { path, offset, fields }: Omit<z.output<typeof readSchema>, 'result_id'>,
  budget: number,
): Promise<ToolData> {
  const whole = valueAt(result, path);
  const value = fields ? await selectFields(whole, fields) : whole;
  const room = budget - FRAME_CHARS;
  if (typeof value !== 'string' && !Array.isArray(value)) return { value: fit(value, room) };

  let end = offset;
  // A character at a time for text, so that a pair of surrogates is never split.
  let left = room;
  for (const item of value.slice(offset, offset + room + 2)) {
    left -= fitsIn(item, room) ? sizeOf(item) + (typeof value === 'string' ? -2 : 1) : room + 1;
    if (left < 0 && end > offset) break;
    end += typeof value === 'string' ? item.length : 1;
  }
  return {
    total: value.length,
    ...(end < value.length && { next_offset: end }),
    value: fit(value.slice(offset, end), room + 2),
  };
}

export const resultChores: Chore<Parts<'db' | 'clock'>>[] = [
  { name: 'engine', until: 'stopping', run: (parts) => deleteOld(parts, 'results', daysAgo(parts.clock, 1)) },
];
