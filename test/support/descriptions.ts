import { limitsSchema } from '../../src/base/limits.ts';
import { compile } from '../../src/engine/openapi/compile.ts';
import { readDescription } from '../../src/engine/openapi/description.ts';
import { compiledToolkit } from '../../src/engine/openapi/toolkit.ts';

/** An OpenAPI 3.0 description with these paths. */
export function description(paths, rest = {}) {
  const servers = [{ url: 'https://api.shop.test/v1' }];
  return { openapi: '3.0.3', info: { title: 'Shop', version: '1' }, servers, paths, ...rest };
}

export function jsonBody(schema, mediaType = 'application/json') {
  return { required: true, content: { [mediaType]: { schema } } };
}

/** Goes the whole way of an import, storage as JSON included. `file` is text, bytes or a document. */
export async function importShop(file, { entry, ...options } = {}, limits = {}) {
  const bytes = Buffer.from(typeof file === 'string' || Buffer.isBuffer(file) ? file : JSON.stringify(file));
  const document = await readDescription(bytes, limitsSchema.parse(limits), { entry });
  const { toolkit, report } = compile(document, { slug: 'shop', ...options });
  return { toolkit: compiledToolkit(JSON.parse(JSON.stringify(toolkit))), report };
}
