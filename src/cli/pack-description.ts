import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { codeOf } from '../base/errors.ts';
import { isContainer } from '../base/json.ts';
import { type Limits, tooLarge } from '../base/limits.ts';
import { CliError } from './exit.ts';
import { note, someOf } from './terminal.ts';

const DATA_FILE = /\.(json|ya?ml)$/i;
const PART_FILE = /\.(json|ya?ml|md|markdown|graphqls?|gql)$/i;
const HIDDEN = /^(\.(?!\.$)|node_modules$)/;
/** A `$ref` that does not start with "#". Most descriptions have none, and so need no parsing here. */
const REFERENCE_TO_FILE = /\$ref["']?\s*:\s*["']?[^\s"'#]/;
const VERSION_FIELD = /\b(openapi|swagger)["']?\s*:/;

export interface PackedDescription {
  bytes: Buffer;
  /** The root file's path in the archive, if the server could not tell it from the others. */
  entry?: string;
}

/** What to upload for a folder, or for a file with the files that it refers to. A file that refers to none goes as it is. */
export async function packDescription(path: string, limits: Limits): Promise<PackedDescription> {
  let total = 0;
  function read(file: string): Buffer {
    try {
      total += statSync(file).size;
      if (total <= limits.description_bytes) return readFileSync(file);
    } catch (error) {
      throw new CliError(`${file} cannot be read (${codeOf(error)}). Change its permissions.`);
    }
    throw tooLarge(path, limits, 'description_bytes');
  }

  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) {
    throw new CliError(
      `There is no file ${path}. Give an OpenAPI file, its folder, or a URL that starts with https://. For an npm package, use --mcp-package.`,
    );
  }
  const root = resolve(path);
  if (found.isDirectory())
    return { bytes: await zip(root, new Map(partsUnder(root).map((file) => [file, read(file)]))) };

  const bytes = read(root);
  const files = new Map([[root, bytes]]);
  let top = dirname(root);
  for (const [file, content] of files) {
    for (const part of await filesNamedIn(file, content)) {
      if (files.has(part) || !mayBeSent(part, dirname(root))) continue;
      files.set(part, read(part));
      while (!isWithin(top, part)) top = dirname(top);
    }
  }
  if (files.size === 1) return { bytes };

  const outside = [...files.keys()].filter((file) => !isWithin(dirname(root), file));
  if (outside.length > 0) note(`Also sending files from outside its folder: ${someOf(outside)}`);
  const roots = [...files.values()].filter((content) => VERSION_FIELD.test(content.toString()));
  const isObvious = roots.length === 1 && DATA_FILE.test(root);
  return { bytes: await zip(top, files), ...(!isObvious && { entry: relative(top, root) }) };
}

/** A link counts only if it leads to a file within the folder. */
function partsUnder(top: string, folder = top): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (HIDDEN.test(entry.name)) return [];
    if (entry.isDirectory()) return partsUnder(top, path);
    return mayBeSent(path, top) && isWithin(realpathSync(top), realpathSync(path)) ? path : [];
  });
}

/** Someone else wrote the description, and it must not make us upload a file such as ../../.docker/config.json. */
function mayBeSent(file: string, folder: string): boolean {
  try {
    const real = realpathSync(file);
    const steps = relative(realpathSync(folder), real).split(sep);
    return PART_FILE.test(real) && !steps.some((step) => HIDDEN.test(step)) && statSync(real).isFile();
  } catch {
    // The server reports each file that is missing.
    return false;
  }
}

/** The files that a file's relative references name. */
async function filesNamedIn(file: string, content: Buffer): Promise<string[]> {
  const text = content.includes(0) ? '' : new TextDecoder().decode(content);
  if (!REFERENCE_TO_FILE.test(text)) return [];
  const values = new Set([await parse(text)]);
  const names: string[] = [];
  for (const value of values) {
    for (const [key, inner] of isContainer(value) ? Object.entries(value) : []) {
      if (isContainer(inner)) values.add(inner);
      else if (key === '$ref')
        names.push(
          String(inner)
            .replace(/[#?].*/s, '')
            .replaceAll('\\', '/'),
        );
    }
  }
  return names
    .filter((name) => !/^(\/|[a-z][\w+.-]*:|$)/i.test(name))
    .map((name) => join(dirname(file), percentDecode(name)));
}

async function parse(text: string): Promise<unknown> {
  const { load } = await import('js-yaml');
  try {
    // The server accepts a file that is still in the code fence of a chat.
    return load(text.replace(/^```.*/gm, ''), { json: true });
  } catch {
    // The server says what is wrong with the file.
    return undefined;
  }
}

function isWithin(folder: string, file: string): boolean {
  return relative(folder, file).split(sep)[0] !== '..';
}

async function zip(top: string, files: Map<string, Buffer>): Promise<Buffer> {
  const { zipSync } = await import('fflate');
  const entries = Array.from(files, ([file, content]) => [relative(top, file), content]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}
