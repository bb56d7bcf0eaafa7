import { parse } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { SECOND } from '../../../base/clock.ts';
import { parseJson } from '../../../base/documents.ts';
import { codeOf, invalidField, messageOf, TollgateError } from '../../../base/errors.ts';
import { boundedBody, type Limits, wholeBody } from '../../../base/limits.ts';
import { validate } from '../../../base/validation.ts';
import { displayName } from '../../../base/wire.ts';

const DRAIN_MS = 10 * SECOND;

const formSchema = z.strictObject({ name: displayName });

export const rowsSchema = formSchema.extend({
  rows: z
    .array(z.looseObject({}))
    .min(1)
    .describe('One object for each row, with any keys, such as {"prompt": "...", "completion": "..."}'),
});

const AS_A_FILE = 'A dataset can also be sent as a JSONL file: multipart/form-data with "name" and "file".';

export interface Upload {
  file: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** A form may give the name after the file, so call this once the file has been read. */
  name(): string;
}

export function uploadIn(request: Request, limits: Limits): Promise<Upload> {
  const type = request.headers.get('content-type') ?? '';
  return /^multipart\/form-data\b/i.test(type) ? readForm(request, type, limits) : readRows(request, limits);
}

async function readRows(request: Request, limits: Limits): Promise<Upload> {
  let document: unknown;
  try {
    document = parseJson(await wholeBody(request, 'The request', limits, 'request_bytes'), limits);
  } catch (error) {
    throw error instanceof TollgateError
      ? new TollgateError(error.code, `${error.message} ${AS_A_FILE}`)
      : error;
  }
  const { name, rows } = validate(rowsSchema, document);
  return { name: () => name, file: [Buffer.from(rows.map((row) => JSON.stringify(row)).join('\n'))] };
}

async function readForm(request: Request, type: string, limits: Limits): Promise<Upload> {
  const body = boundedBody(request, 'The dataset', limits, 'dataset_bytes');
  const { Busboy } = await import('@fastify/busboy');
  const fields: Record<string, string> = {};

  async function* read(): AsyncGenerator<Uint8Array> {
    const form = new Busboy({
      headers: { 'content-type': type },
      isPartAFile: (field) => field === 'file',
      limits: { files: 1, fields: 10, fieldSize: 1000 },
    });
    const file = new PassThrough();
    let hasFile = false;
    form.on('field', (field, value) => Object.assign(fields, { [field]: value }));
    form.on('filesLimit', () =>
      form.destroy(invalidField('file', 'is given twice. Join the files into one.')),
    );
    form.on('file', (_field, part, filename) => {
      hasFile = true;
      if (filename) fields.name ??= parse(filename).name;
      part.on('error', (error) => form.destroy(error)).pipe(file, { end: false });
    });
    // The file ends only when the whole form has, so an upload that is cut off cannot pass for a short one.
    const received = pipeline(body, form).then(
      () => file.end(),
      (error) => file.destroy(error),
    );
    try {
      yield* file.iterator({ destroyOnReturn: false });
    } finally {
      // Many clients read no answer until they have sent everything, and would never learn which line is bad.
      file.on('error', () => {}).resume();
      await Promise.race([received, sleep(DRAIN_MS, undefined, { ref: false })]);
      form.destroy();
    }
    if (!hasFile) throw invalidField('file', 'is missing. With curl, add: -F file=@data.jsonl');
  }

  return { file: withFormErrors(read()), name: () => validate(formSchema, fields).name };
}

async function* withFormErrors(file: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* file;
  } catch (error) {
    if (error instanceof TollgateError) throw error;
    const cause = codeOf(error) ?? messageOf(error);
    throw new TollgateError(
      'invalid_request',
      `The form is broken or was cut off (${cause}). Send it again.`,
    );
  }
}
