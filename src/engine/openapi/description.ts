import { isContainer, isJsonObject, type JsonObject } from '../../base/json.ts';
import { type Limits, tooLarge } from '../../base/limits.ts';
import { archiveOf, decompressed } from './files/archive.ts';
import { bundle } from './files/bundle.ts';
import { archivedFiles, type FetchFile, publishedFiles } from './files/file-sets.ts';
import { rootOf } from './files/root.ts';
import { asObject } from './json.ts';
import { invalidDescription, parseFile, sizeMeter } from './read.ts';
import { upgrade } from './upgrade.ts';

interface Whereabouts {
  /** The root file, if the bytes are an archive. */
  entry?: string | undefined;
  /** Where the bytes were fetched from, and the way to fetch the files beside them. */
  published?: { url: string; fetchFile: FetchFile } | undefined;
}

/** An OpenAPI 2, 3.0 or 3.1 description as one document for `compile`. The bytes are its file, or an archive of its files. */
export async function readDescription(
  given: Uint8Array,
  limits: Limits,
  { entry, published }: Whereabouts = {},
): Promise<JsonObject> {
  if (given.length > limits.description_bytes) throw tooLarge('The description', limits, 'description_bytes');
  const bytes = decompressed(given, limits);
  const archive = await archiveOf(bytes, limits);
  const { path, value } = archive
    ? await rootOf(archive, entry)
    : { path: '', value: await parseFile(bytes) };
  const measure = sizeMeter(limits);
  measure(value);
  const root = asDescription(value);
  const isVersion2 = majorVersionOf(root) === '2';

  const files =
    published && !archive ? publishedFiles(published.url, published.fetchFile) : archivedFiles(archive, path);
  const document = await bundle(root, files, measure);
  // Bundling writes a shared list out at each place that uses it.
  if (document !== root) sizeMeter(limits)(document);
  return isVersion2 ? upgrade(document, limits) : document;
}

function asDescription(value: unknown): JsonObject {
  if (isJsonObject(value) && ('openapi' in value || 'swagger' in value)) return value;
  const isPostman = '_postman_id' in asObject(asObject(value).info);
  throw invalidDescription(
    isPostman
      ? 'This is a Postman collection. Convert it to OpenAPI first.'
      : 'This is not an OpenAPI description: it has no "openapi" or "swagger" field at the top.',
  );
}

function majorVersionOf({ openapi, swagger }: JsonObject): string {
  // In YAML, a version without quotes is a number.
  const version = openapi ?? swagger;
  const [major] = /^\d+/.exec(isContainer(version) ? '' : String(version)) ?? [];
  if (major === '2' || major === '3') return major;
  throw invalidDescription('This version of OpenAPI is not supported. Use version 2, 3.0 or 3.1.');
}
