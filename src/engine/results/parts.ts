// Long JSON is stored in parts, since encrypting and writing it at once would hold up the server. The first part is in
// the row that owns it, and the rest are rows of their own.

import { sql } from 'kysely';
import type { DataPlace } from '../../base/cipher.ts';
import { sweep } from '../../base/database/batches.ts';
import { GrowingBuffer } from '../../base/large-json/pieces.ts';
import { letOthersRun } from '../../base/large-json/turns.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import type { Parts } from '../../base/parts.ts';
import { withReplyClaim } from '../../base/reply-memory.ts';

const PART_CHARS = 256 * 1024;
const PARTS_PER_DELETE = 8;
const FIRST_PARTS = { results: 'sealed_data', keyed_calls: 'sealed_reply' } as const;
const PART_TABLES = { results: 'result_parts', keyed_calls: 'keyed_call_parts' } as const;

interface Owner {
  table: keyof typeof PART_TABLES;
  id: string;
}

interface SealedJson {
  /** For the owner's own row. */
  first: string;
  /** Call it once the owner's row is there. Returns the size of what it stored. */
  storeRest(): Promise<number>;
}

export async function sealInParts(
  { db, cipher }: Parts<'db' | 'cipher'>,
  owner: Owner,
  value: unknown,
): Promise<SealedJson> {
  const parts = partsOf(value);
  const seal = (text: string, position: number): string => cipher.seal(text, placeOf(owner, position));
  return {
    first: seal((await parts.next()).value ?? '', 0),
    async storeRest() {
      let [position, size] = [0, 0];
      for await (const text of parts) {
        const sealed_text = seal(text, ++position);
        await db
          .insertInto(PART_TABLES[owner.table])
          .values({ owner_id: owner.id, position, sealed_text })
          // An earlier try may have got this far.
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        size += sealed_text.length;
      }
      return size;
    },
  };
}

/** The JSON's bytes, which count against the budget for replies. Undefined if it was deleted meanwhile. */
export function openParts(
  { db, cipher, limits }: Parts<'db' | 'cipher' | 'limits'>,
  owner: Owner,
  first: string,
): Promise<Buffer | undefined> {
  return withReplyClaim(limits, owner.id, async (claim) => {
    if (first === '') return undefined;
    const json = new GrowingBuffer();
    let position = 0;
    for (let sealed: string | undefined = first; sealed !== undefined; await letOthersRun()) {
      await claim.take(sealed.length, owner.table);
      json.add(Buffer.from(cipher.open(sealed, placeOf(owner, position++))));
      const next = await db
        .selectFrom(PART_TABLES[owner.table])
        .select('sealed_text')
        .where((row) => row.and({ owner_id: owner.id, position }))
        .executeTakeFirst();
      sealed = next?.sealed_text;
    }
    const isThere = await db
      .selectFrom(owner.table)
      .select('id')
      .where('id', '=', owner.id)
      .where(sql.ref(FIRST_PARTS[owner.table]), '!=', '')
      .executeTakeFirst();
    await claim.takeParsingTurn(json.bytes.length);
    return isThere && json.bytes;
  });
}

/** Deletes the owner's row too. Its first part is emptied first, so that nobody takes what is left for the whole. */
export async function deleteInParts({ db }: Parts<'db'>, { table, id }: Owner): Promise<void> {
  await sql`update ${sql.table(table)} set ${sql.ref(FIRST_PARTS[table])} = '' where id = ${id}`.execute(db);
  const parts = PART_TABLES[table];
  const some = db.selectFrom(parts).select('position').where('owner_id', '=', id).limit(PARTS_PER_DELETE);
  for (let deleted = PARTS_PER_DELETE; deleted === PARTS_PER_DELETE; await letOthersRun()) {
    const { numDeletedRows } = await db
      .deleteFrom(parts)
      .where('owner_id', '=', id)
      .where('position', 'in', some)
      .executeTakeFirst();
    deleted = Number(numDeletedRows);
  }
  await db.deleteFrom(table).where('id', '=', id).execute();
}

/** Deletes the rows that were made by then: the long ones in parts, and the rest together. */
export async function deleteOld(parts: Parts<'db'>, table: Owner['table'], madeBy: number): Promise<void> {
  const { db } = parts;
  const long = await db
    .selectFrom(table)
    .select('id')
    .where('created_at', '<=', madeBy)
    .where('id', 'in', db.selectFrom(PART_TABLES[table]).select('owner_id').where('position', '=', 1))
    .execute();
  for (const { id } of long) await deleteInParts(parts, { table, id });
  await sweep(db, table, (rows) => rows.where('created_at', '<=', madeBy));
}

async function* partsOf(value: unknown): AsyncGenerator<string, undefined> {
  let part = '';
  for await (const piece of writeInPieces(value)) {
    part += piece;
    if (part.length < PART_CHARS) continue;
    yield part;
    part = '';
  }
  if (part !== '') yield part;
}

function placeOf({ table, id }: Owner, position: number): DataPlace {
  return position === 0 ? `${table}/${id}` : `${table}/${id}/${position}`;
}
