import { isUtf8 } from 'node:buffer';
import { TollgateError } from '../../base/errors.ts';
import { isJsonObject } from '../../base/json.ts';
import type { Limits } from '../../base/limits.ts';

/** Microsoft Graph's description, the largest known, has about a million values. */
const MAX_VALUES = 4_000_000;
const MAX_DEPTH = 128;

/** A non-breaking space that is used as indentation or follows a key. One inside a string is harmless. */
const NON_BREAKING_SPACE = /^[ \t]*(?:-|"?[\w$-]+"?:)?\u00a0/m;
const JSON_COMMENT = /^[ \t]*\/[/*]|[,{["\d] +\/[/*][^"\n]{0,200}$/m;

export function invalidDescription(problem: string): TollgateError {
  return new TollgateError('invalid_description', problem);
}

/** The value that one file of a description holds, in JSON or YAML. */
export async function parseFile(bytes: Uint8Array): Promise<unknown> {
  const text = withoutFence(decode(bytes));
  const value = await parse(text);
  // In YAML, a line that is indented with non-breaking spaces parses as a top-level key.
  if (!isJsonObject(value) || Object.keys(value).some((key) => key.includes('\u00a0')))
    refuseNonBreakingSpace(text);
  return value;
}

function decode(bytes: Uint8Array): string {
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  throw invalidDescription(
    'The description is not UTF-8 text; it may be UTF-16 or compressed. Save it as JSON or YAML in UTF-8.',
  );
}

/** Removes the code fence around a file pasted from a chat. The fence's line stays, empty, so line numbers still match. */
export function withoutFence(text: string): string {
  const opening = /^\s*(`{3,})\w*(?=[ \r]*\n)/.exec(text);
  const whole = text.trimEnd();
  const fence = opening?.[1];
  return fence && whole.endsWith(fence) ? whole.slice(opening[0].length, -fence.length) : text;
}

/** Names a stray character or comment that an editor left, since the parser's own error would blame something else. */
function refuseMark(text: string, mark: RegExp, problem: string): void {
  const at = text.search(mark);
  if (at < 0) return;
  throw invalidDescription(`Line ${text.slice(0, at).split('\n').length} of the description ${problem}`);
}

function refuseNonBreakingSpace(text: string): void {
  refuseMark(text, NON_BREAKING_SPACE, 'has a non-breaking space. Replace those with plain spaces.');
}

async function parse(text: string): Promise<unknown> {
  const [first] = /\S/.exec(text) ?? [];
  if (first === undefined) throw invalidDescription('The description is empty.');
  if (first === '<') {
    throw invalidDescription(
      'This is a web page or XML. Use the JSON or YAML file of the description itself.',
    );
  }
  checkPunctuation(text);
  try {
    return JSON.parse(text);
  } catch {
    // JSON is YAML too, so YAML's parser finds the place of a fault in either.
  }
  if (first === '{' || first === '/') {
    // YAML would read these without complaint, as parts of keys.
    refuseMark(text, JSON_COMMENT, 'has a comment, which JSON does not allow. Remove the comments.');
    refuseNonBreakingSpace(text);
  }
  const { CORE_SCHEMA, load, mergeTag, YAMLException } = await import('js-yaml');
  try {
    return load(text, { schema: CORE_SCHEMA.withTags(mergeTag), maxDepth: MAX_DEPTH, json: true });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    refuseNonBreakingSpace(text);
    refuseMark(text, /^`{3}/m, 'has a Markdown code fence. Keep only what is inside it.');
    const place = error.mark ? ` at line ${error.mark.line + 1}, column ${error.mark.column + 1}` : '';
    throw invalidDescription(
      `The description is not valid JSON or YAML${place}: ${error.reason.slice(0, 200)}.`,
    );
  }
}

function tooManyValues(): TollgateError {
  return invalidDescription(
    `The description holds more than ${MAX_VALUES.toLocaleString('en')} values, or YAML aliases expand it past the size limit. Keep only the paths that you need.`,
  );
}

/** Runs before the parser, since a value of two bytes takes tens of times as much memory once parsed. */
function checkPunctuation(text: string): void {
  const marks = /[,[{\n]/g;
  for (let count = 0; marks.test(text); count++) {
    if (count > 2 * MAX_VALUES) throw tooManyValues();
  }
}

/** The returned function measures values as if their YAML aliases were written out, and throws once their sum is too large. */
export function sizeMeter({ description_bytes }: Limits): (value: unknown) => void {
  let [values, characters] = [0, 0];
  function visit(value: unknown, depth: number): void {
    if (typeof value === 'string') characters += value.length;
    if (++values > MAX_VALUES || characters > description_bytes) throw tooManyValues();
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_DEPTH) {
      throw invalidDescription(
        `The description nests more than ${MAX_DEPTH} levels deep, or a YAML alias contains itself. Use $ref instead.`,
      );
    }
    if (!Array.isArray(value)) for (const name of Object.keys(value)) characters += name.length;
    for (const part of Object.values(value)) visit(part, depth + 1);
  }
  return (value) => visit(value, 0);
}
