import { invalidField } from '../../base/errors.ts';
import { isContainer } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { Scrubber } from '../scrubber/scrubber.ts';

export const HOW_TO_GRANT =
  'To let an agent use a secret, list it under "secrets" in its environment, which puts a placeholder in the variable of that name.';

const list = new Intl.ListFormat('en');

/** Such as "the secret NPM_TOKEN and a Tollgate key". */
export function inWords(names: string[]): string {
  return list.format(names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names);
}

/** Throws, naming the first field with a known value. For input to a sandbox that scrubbing would break. */
export async function refuseKnownValues(
  { knownValues }: Parts<'knownValues'>,
  workspaceId: string,
  fields: object,
  fix = `Take it out. ${HOW_TO_GRANT}`,
): Promise<void> {
  refuseIn(await knownValues.of(workspaceId), fields, fix);
}

export function refuseIn(known: Scrubber, fields: object, fix: string): void {
  if (known.json(fields) === fields) return;
  function check(value: unknown, path: string): void {
    const names = typeof value === 'string' ? known.namesIn(value) : [];
    if (names.length > 0) throw holdsKnownValue(known.text(path), names, fix);
    if (!isContainer(value)) return;
    for (const [key, part] of Object.entries(value)) {
      const place = Array.isArray(value) ? `${path}[${key}]` : `${path && `${path}.`}${key}`;
      check(key, place);
      check(part, place);
    }
  }
  check(fields, '');
}

/** Passes a file on, and throws at the first known value. The caller must then discard what it has stored. */
export async function* withoutKnownValues(
  { knownValues }: Parts<'knownValues'>,
  workspaceId: string,
  file: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<Buffer> {
  const known = await knownValues.of(workspaceId);
  const finder = known.finder();
  // The file is scrubbed too, so that not even the start of a value that spans two chunks is written.
  async function* checked(): AsyncGenerator<Buffer> {
    for await (const { buffer, byteOffset, byteLength } of file) {
      const chunk = Buffer.from(buffer, byteOffset, byteLength);
      if (finder.write(chunk))
        throw holdsKnownValue('file', finder.end(), 'Take it out, and send the file again.');
      yield chunk;
    }
  }
  yield* known.stream(checked());
}

function holdsKnownValue(param: string, names: string[], fix: string): Error {
  return invalidField(param, `holds ${inWords(names)}, which must not reach a sandbox. ${fix}`);
}
