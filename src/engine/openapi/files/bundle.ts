import { TollgateError } from '../../../base/errors.ts';
import { isContainer, isJsonObject, type JsonObject } from '../../../base/json.ts';
import { BUNDLED_FILES, type BundledFile, referencesIn, targetOfRef } from '../compile/references.ts';
import { invalidDescription, parseFile } from '../read.ts';
import type { FileSet } from './file-sets.ts';

const MAX_FILES = 20_000;
const PROSE_FILE = /\.(md|markdown|txt)$/i;
const PROSE_FIELDS = ['description', 'summary', 'title'];
/** The parts of a document that are read without a look for `$ref`, since OpenAPI allows none there. */
const SECTIONS = ['info', 'components', 'definitions', 'parameters', 'responses', 'securityDefinitions'];

/**
 * Joins a description's files into one document. It returns `root` itself if that refers to no other file.
 *
 * The library finds and loads the files. Each then goes whole into one list, where the library's own `bundle` would
 * nest it at its first use: that overflows the stack on a description whose two thousand schemas refer to each other.
 */
export async function bundle(
  root: JsonObject,
  files: FileSet,
  measure: (value: unknown) => void,
): Promise<JsonObject> {
  const references = referencesIn(root);
  if (references.every(({ $ref }) => $ref.startsWith('#'))) return root;

  const bundled: BundledFile[] = [];
  const places = new Map<string, { pointer: string; file?: BundledFile }>([
    [files.rootUrl, { pointer: '#' }],
  ]);
  const links: { node: { $ref: string }; target: string }[] = [];

  /** Gives the library absolute URLs, and keeps for each `$ref` what it will be in the one document. */
  function link(nodes: { $ref: string }[], baseUrl: string, ownPointer: string): void {
    for (const node of nodes) {
      const [address = '', fragment = ''] = node.$ref.split(/#(.*)/s);
      const url = address ? URL.parse(address, baseUrl) : undefined;
      if (url === null) continue;
      const pointer = url ? placeOf(url, address) : ownPointer;
      links.push({ node, target: pointer + (/^\/?$/.test(fragment) ? '' : fragment.replace(/^\/?/, '/')) });
      if (url) node.$ref = /^https?:$/.test(url.protocol) ? url.href : pointer;
    }
  }

  function placeOf(url: URL, written: string): string {
    const known = places.get(url.href);
    if (known) return known.pointer;
    if (bundled.length >= MAX_FILES) throw tooManyFiles();
    const problem = 'is not a relative or web address, and is never fetched. Correct the $ref.';
    const file = { name: files.nameOf(url) ?? written.replace(/\?.*/s, ''), problem };
    const pointer = `#/${BUNDLED_FILES}/${bundled.push(file) - 1}/content`;
    places.set(url.href, { pointer, file });
    return pointer;
  }

  async function load(url: string): Promise<unknown> {
    const { pointer = '', file } = places.get(url) ?? {};
    if (!file) return null;
    const found = await files.read(url);
    Object.assign(file, 'problem' in found ? found : await contentOf(file.name, found.bytes));
    measure(file.content);
    if ('url' in found) link(referencesIn(file.content), found.url, pointer);
    return file.content;
  }

  link(references, files.rootUrl, '#');
  await loadAll(root, files.rootUrl, load);
  for (const { node, target } of links) node.$ref = target;
  const document: JsonObject = { ...root, [BUNDLED_FILES]: bundled };
  writeOutMisplaced(document);
  return document;
}

/** Calls `load` once for each file that `root` leads to. Every resolver and parser of the library's own is off. */
async function loadAll(
  root: JsonObject,
  rootUrl: string,
  load: (url: string) => Promise<unknown>,
): Promise<void> {
  const { $RefParser } = await import('@apidevtools/json-schema-ref-parser');
  // The library would wrap a failure in an error of its own.
  const failure = Promise.withResolvers<never>();
  // Within `content`, a file's `$id` does not change what its references are relative to.
  const read = async ({ reference = '' }): Promise<JsonObject> => ({
    content: await load(reference).catch(failure.reject),
  });
  const loaded = $RefParser.resolve(
    rootUrl,
    { content: root },
    {
      resolve: { file: false, http: false, own: { canRead: true, read } },
      parse: {
        json: false,
        yaml: false,
        text: false,
        binary: false,
        own: { canParse: true, parse: ({ data }) => data },
      },
      maxExternalDocuments: MAX_FILES,
      maxExternalBytes: Number.MAX_SAFE_INTEGER,
    },
  );
  await Promise.race([failure.promise, loaded]);
}

async function contentOf(name: string, bytes: Uint8Array): Promise<Partial<BundledFile>> {
  try {
    const content = PROSE_FILE.test(name) ? new TextDecoder().decode(bytes) : await parseFile(bytes);
    return { content, problem: undefined };
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    return { problem: `cannot be read. ${error.message}` };
  }
}

/** Authors also put lists, prose and whole sections in files of their own, which bundlers let them do. */
function writeOutMisplaced(document: JsonObject): void {
  function targetOf(value: unknown): unknown {
    let target = value;
    for (let hops = 0; hops < 8 && isJsonObject(target) && typeof target.$ref === 'string'; hops++)
      target = targetOfRef(document, target.$ref);
    return target;
  }
  for (const key of SECTIONS)
    if (isJsonObject(targetOf(document[key]))) document[key] = targetOf(document[key]);

  const holders = new Set<JsonObject>([document]);
  for (const holder of holders) {
    for (const [key, value] of Object.entries(holder)) {
      const target = targetOf(value);
      if (Array.isArray(target) || (typeof target === 'string' && PROSE_FIELDS.includes(key)))
        holder[key] = target;
      if (isContainer(holder[key])) holders.add(holder[key] as JsonObject);
    }
  }
}

function tooManyFiles(): TollgateError {
  return invalidDescription(
    `The description refers to more than ${MAX_FILES.toLocaleString('en')} files. Keep only the paths that you need.`,
  );
}
