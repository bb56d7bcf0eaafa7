// Long JSON is stored in chunks, since encrypting and writing it at once would hold up the server. The first chunk is in
// the row that owns it, and the rest are rows of their own.

import { sql } from 'kysely';
import type { DataPlace } from '../../base/cipher.ts';
import { sweep } from '../../base/database/batches.ts';
import { GrowingBuffer } from '../../base/large-json/pieces.ts';
import { letOthersRun } from '../../base/large-json/turns.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import type { Parts } from '../../base/parts.ts';
import { withReplyClaim } from '../../base/reply-memory.ts';

const CHUNK_CHARS = 256 * 1024;
const CHUNKS_PER_DELETE = 8;
const FIRST_CHUNK = { results: 'sealed_data', keyed_calls: 'sealed_reply' } as const;
const CHUNK_TABLES = { results: 'result_parts', keyed_calls: 'keyed_call_parts' } as const;

interface Owner {
  table: keyof typeof CHUNK_TABLES;
  id: string;
}

interface SealedJson {
  /** For the owner's own row. */
  first: string;
  /** Call it once the owner's row is there. Returns the size of what it stored. */
  storeRest(): Promise<number>;
}

export async function sealInChunks(
  { db, cipher }: Parts<'db' | 'cipher'>,
  owner: Owner,
  value: unknown,
): Promise<SealedJson> {
  const chunks = chunksOf(value);
  const seal = (text: string, position: number): string => cipher.seal(text, placeOf(owner, position));
  return {
    first: seal((await chunks.next()).value ?? '', 0),
    async storeRest() {
      let [position, size] = [0, 0];
      for await (const text of chunks) {
        const sealed_text = seal(text, ++position);
        await db
          .insertInto(CHUNK_TABLES[owner.table])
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
export function openChunks(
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
        .selectFrom(CHUNK_TABLES[owner.table])
        .select('sealed_text')
        .where((row) => row.and({ owner_id: owner.id, position }))
        .executeTakeFirst();
      sealed = next?.sealed_text;
    }
    const isThere = await db
      .selectFrom(owner.table)
      .select('id')
      .where('id', '=', owner.id)
      .where(sql.ref(FIRST_CHUNK[owner.table]), '!=', '')
      .executeTakeFirst();
    await claim.takeParsingTurn(json.bytes.length);
    return isThere && json.bytes;
  });
}

/** Deletes the owner's row too. Its first chunk is emptied first, so that nobody takes what is left for the whole. */
export async function deleteInChunks({ db }: Parts<'db'>, { table, id }: Owner): Promise<void> {
  await sql`update ${sql.table(table)} set ${sql.ref(FIRST_CHUNK[table])} = '' where id = ${id}`.execute(db);
  const chunks = CHUNK_TABLES[table];
  const some = db.selectFrom(chunks).select('position').where('owner_id', '=', id).limit(CHUNKS_PER_DELETE);
  for (let deleted = CHUNKS_PER_DELETE; deleted === CHUNKS_PER_DELETE; await letOthersRun()) {
    const { numDeletedRows } = await db
      .deleteFrom(chunks)
      .where('owner_id', '=', id)
      .where('position', 'in', some)
      .executeTakeFirst();
    deleted = Number(numDeletedRows);
  }
  await db.deleteFrom(table).where('id', '=', id).execute();
}

/** Deletes the rows that were made by then: the long ones in chunks, and the rest together. */
export async function deleteOld(parts: Parts<'db'>, table: Owner['table'], madeBy: number): Promise<void> {
  const { db } = parts;
  const long = await db
    .selectFrom(table)
    .select('id')
    .where('created_at', '<=', madeBy)
    .where('id', 'in', db.selectFrom(CHUNK_TABLES[table]).select('owner_id').where('position', '=', 1))
    .execute();
  for (const { id } of long) await deleteInChunks(parts, { table, id });
  await sweep(db, table, (rows) => rows.where('created_at', '<=', madeBy));
}

async function* chunksOf(value: unknown): AsyncGenerator<string, undefined> {
  let chunk = '';
  for await (const piece of writeInPieces(value)) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARS) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk !== '') yield chunk;
}

function placeOf({ table, id }: Owner, position: number): DataPlace {
  return position === 0 ? `${table}/${id}` : `${table}/${id}/${position}`;
}
