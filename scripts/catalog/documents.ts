import { isJsonObject, type JsonObject } from '../../src/base/json.ts';
import { limitsSchema } from '../../src/base/limits.ts';
import { serverOf } from '../../src/engine/openapi/compile/servers.ts';
import { readDescription } from '../../src/engine/openapi/description.ts';
import { asObject } from '../../src/engine/openapi/json.ts';
import type { Overlay } from './overlay.ts';
import { DIRECTORY } from './sources.ts';

/** The directory's build wrote its own time over every date, among them defaults and choices. */
const BUILD_TIME = /"(default|enum)":\[?"\w{3} \w{3} \d\d 2025 [^"]*Universal Time\)"/g;

/** The description that an overlay applies to. Several become one, whose paths follow the overlay's base URL. */
export async function documentOf(overlay: Overlay, files: Buffer[]): Promise<JsonObject> {
  const [first = Buffer.alloc(0)] = files;
  if ((overlay.package ?? DIRECTORY) !== DIRECTORY) return readDescription(first, limitsSchema.parse({}));

  const texts = files.map((file) =>
    file.toString().replace(BUILD_TIME, (found, name) => found.replace(name, `x-${name}`)),
  );
  if (texts.length === 1) return JSON.parse(texts.join(''));
  const parts = texts.map(
    (text, index): JsonObject => JSON.parse(text.replaceAll('"$ref":"#/', `"$ref":"#/parts/${index}/`)),
  );
  const paths = parts.flatMap((part) => {
    const server = serverOf(part.servers) ?? '';
    const prefix = (URL.parse(server)?.pathname ?? server).replace(/\/$/, '');
    return Object.entries(asObject(part.paths)).map(([path, item]) => [prefix + path, item]);
  });
  return { ...parts[0], parts, paths: Object.fromEntries(paths) };
}

/** Every operation of a document, to be changed in place. */
export function operationsIn(document: JsonObject): JsonObject[] {
  return Object.values(asObject(document.paths))
    .flatMap((item) => ['get', 'post', 'put', 'patch', 'delete'].map((method) => asObject(item)[method]))
    .filter(isJsonObject);
}
