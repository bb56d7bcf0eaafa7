import { z } from 'zod';
import { findRow, updateRows } from '../../base/database/queries.ts';
import { TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { isContainer } from '../../base/json.ts';
import { readBounded, tooLarge } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';

// Files that tools take by key. A key's content never changes, so an approval of the key is one of the content.

type UploadParts = Parts<'db' | 'cipher' | 'limits'>;

const KEPT_PER_WORKBENCH = 20;

const referenceSchema = z.strictObject({
  s3key: z.string().startsWith('upl_'),
  name: z.string().nullish(),
  mimetype: z.string().nullish(),
});

/** Returns the key of a file whose content is still to come. `toolSessionId` is set if a workbench makes it. */
export async function beginUpload(
  { db, clock }: Parts<'db' | 'clock'>,
  workspaceId: string,
  toolSessionId: string | null,
  name: string,
): Promise<string> {
  const id = newId('upl');
  await db
    .insertInto('uploads')
    .values({ id, workspace_id: workspaceId, tool_session_id: toolSessionId, name, created_at: clock.now() })
    .execute();
  if (toolSessionId === null) return id;
  const own = db.selectFrom('uploads').select('id').where('tool_session_id', '=', toolSessionId);
  await db
    .deleteFrom('uploads')
    .where('tool_session_id', '=', toolSessionId)
    .where('id', 'not in', own.orderBy('id', 'desc').limit(KEPT_PER_WORKBENCH))
    .execute();
  return id;
}

export async function finishUpload(
  { db, cipher, limits }: UploadParts,
  id: string,
  content: AsyncIterable<Uint8Array>,
): Promise<void> {
  const bytes = await readBounded(content, 'The file', limits, 'attachment_bytes');
  const sealed_base64 = cipher.seal(bytes.toString('base64'), `uploads/${id}`);
  if (!(await updateRows(db, 'uploads', { id, sealed_base64: null }, { sealed_base64 }))) {
    throw new TollgateError('wrong_status', 'This address has been used. Ask for a new one.');
  }
}

/** A tool's arguments, with each `{name, mimetype, s3key}` replaced by the file as `fileArgument` takes it. */
export async function withUploads(parts: UploadParts, workspaceId: string, args: unknown): Promise<unknown> {
  if (!JSON.stringify(args)?.includes('"s3key":"upl_')) return args;
  let total = 0;
  async function replace(value: unknown): Promise<unknown> {
    if (!isContainer(value)) return value;
    const { data: reference } = referenceSchema.safeParse(value);
    if (reference) {
      const { name, content } = await read(parts, workspaceId, reference.s3key);
      total += Buffer.byteLength(content, 'base64');
      if (total > parts.limits.attachment_bytes) {
        throw tooLarge("The sum of this call's files", parts.limits, 'attachment_bytes');
      }
      return {
        name: reference.name || name,
        mimetype: reference.mimetype || undefined,
        content,
        encoding: 'base64',
      };
    }
    // In turn, so that no more is read once the limit is passed.
    const fields = await Array.fromAsync(Object.entries(value), async ([key, field]) => [
      key,
      await replace(field),
    ]);
    return Array.isArray(value) ? fields.map(([, item]) => item) : Object.fromEntries(fields);
  }
  return replace(args);
}

async function read(
  { db, cipher }: Parts<'db' | 'cipher'>,
  workspace_id: string,
  id: string,
): Promise<{ name: string; content: string }> {
  const upload = await findRow(db, 'uploads', { id, workspace_id });
  if (upload?.sealed_base64) {
    return { name: upload.name, content: cipher.open(upload.sealed_base64, `uploads/${id}`) };
  }
  throw new TollgateError(
    'invalid_arguments',
    `An s3key names no uploaded file. Each is kept for a day, and a workbench keeps its last ${KEPT_PER_WORKBENCH}. Upload it again.`,
  );
}
