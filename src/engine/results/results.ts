import { z } from 'zod';
import { DAY } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { fit, sizeOf } from '../../base/fit.ts';
import { newId } from '../../base/ids.ts';
import { Secret } from '../../base/secret.ts';
import type { Services } from '../../base/services.ts';
import { validate } from '../../base/validation.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { selectFields, valueAt } from './select.ts';

/** An item of a batch, not a listed tool: the list is Composio's. */
export const READ_RESULT = 'TOLLGATE_READ_RESULT';

const KEPT_PER_SESSION = 100;
/** Room for what goes around a value that is read. */
const FRAME_CHARS = 200;

export const fieldsArgument = z.array(z.string().max(256)).max(100);

const readSchema = z.strictObject({
  result_id: z.string(),
  path: z.string().max(1000).default(''),
  offset: z.coerce.number().int().min(0).default(0),
  fields: fieldsArgument.optional(),
});

/** Keeps the whole of a result that was cut. Undefined if it could not: the part that fits must go back all the same. */
export async function storeResult(
  { db, vault, clock, log }: Services,
  toolSessionId: string,
  data: unknown,
): Promise<string | undefined> {
  const id = newId('res');
  const sealed_data = vault.seal(new Secret(JSON.stringify(data)), `results/${id}`);
  const own = db.selectFrom('results').select('id').where('tool_session_id', '=', toolSessionId);
  try {
    await db
      .insertInto('results')
      .values({ id, tool_session_id: toolSessionId, created_at: clock.now(), sealed_data })
      .execute();
    await db
      .deleteFrom('results')
      .where('tool_session_id', '=', toolSessionId)
      .where('id', 'not in', own.orderBy('id', 'desc').limit(KEPT_PER_SESSION))
      .execute();
    return id;
  } catch (err) {
    log.warn({ err }, 'could not store a result that was cut');
    return undefined;
  }
}

/** A stored result, as JSON. Undefined unless the tool session still has it. */
export async function storedText(
  { db, vault }: Services,
  toolSessionId: string,
  id: string,
): Promise<string | undefined> {
  const row = await db
    .selectFrom('results')
    .select('sealed_data')
    .where((each) => each.and({ id, tool_session_id: toolSessionId }))
    .executeTakeFirst();
  return row && vault.open(row.sealed_data, `results/${id}`).reveal();
}

/** As much as fits in `budget` of a stored result. For a list or a text, `next_offset` says where to go on. */
export async function readResult(
  services: Services,
  toolSessionId: string,
  args: unknown,
  budget: number,
): Promise<ToolData> {
  const { result_id: id, path, offset, fields } = validate(readSchema, args, 'invalid_arguments');
  const text = await storedText(services, toolSessionId, id);
  if (text === undefined) {
    throw new TollgateError(
      'not_found',
      `This session has no such result. It keeps its last ${KEPT_PER_SESSION} for a day.`,
    );
  }
  const whole = valueAt(JSON.parse(text), path);
  const value = fields ? selectFields(whole, fields) : whole;
  const room = budget - FRAME_CHARS;
  if (typeof value !== 'string' && !Array.isArray(value)) return { value: fit(value, room) };

  let end = offset;
  // A character at a time for text, so that a pair of surrogates is never split.
  let left = room;
  for (const part of value.slice(offset, offset + room + 2)) {
    left -= sizeOf(part) + (typeof value === 'string' ? -2 : 1);
    if (left < 0 && end > offset) break;
    end += typeof value === 'string' ? part.length : 1;
  }
  return {
    total: value.length,
    ...(end < value.length && { next_offset: end }),
    value: fit(value.slice(offset, end), room + 2),
  };
}

export async function forgetOldResults({ db, clock }: Services): Promise<void> {
  await db
    .deleteFrom('results')
    .where('created_at', '<=', clock.now() - DAY)
    .execute();
}
