import { sizeOf } from '../../../base/fit.ts';
import type { JsonObject } from '../../../base/json.ts';
import { isContainer, isNumber } from '../../../base/json.ts';

const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'];
const MAX_PATTERN_LENGTH = 300;
const MAX_CHOICES_LENGTH = 20_000;
const MAX_DEFAULT_LENGTH = 100;

/** The keywords of a schema that hold no other schema, as JSON Schema 2020-12 has them. Faulty ones are dropped. */
export function plainKeywords(source: JsonObject, types: string[]): JsonObject | undefined {
  const plain: JsonObject = {};
  const listed = 'const' in source ? [source.const] : source.enum;
  if (Array.isArray(listed) && sizeOf(listed) <= MAX_CHOICES_LENGTH && !listed.some(mayBeRounded)) {
    const choices = [...new Set(listed.map((choice) => asType(choice, types)))];
    if (choices.some((choice) => choice !== undefined))
      plain.enum = choices.filter((one) => one !== undefined);
  }
  const byDefault = asType(source.default, types);
  const isShown = String(byDefault).length <= MAX_DEFAULT_LENGTH && !mayBeRounded(source.default);
  if (byDefault !== undefined && isShown) plain.default = byDefault;

  if (typeof source.format === 'string' && source.format.length < 40) plain.format = source.format;
  if (isBinary(source) && plain.format !== 'file') plain.format = 'binary';
  if (isUsablePattern(source.pattern)) plain.pattern = source.pattern;

  for (const name of COUNTS) {
    const count = asType(source[name], ['integer']);
    if (Number.isSafeInteger(count) && Number(count) > 0) plain[name] = count;
  }
  addBound(source, plain, 'minimum', 'exclusiveMinimum');
  addBound(source, plain, 'maximum', 'exclusiveMaximum');
  return Object.keys(plain).length > 0 ? plain : undefined;
}

/** Whether a schema stands for a file, in any of the ways that the versions of OpenAPI have to say so. */
export function isBinary({ type, format, contentMediaType, contentEncoding }: JsonObject): boolean {
  if (contentEncoding) return contentEncoding === 'binary' || format === 'binary';
  return format === 'binary' || format === 'file' || type === 'file' || Boolean(contentMediaType);
}

/** A description is read with JavaScript's numbers. An agent must not be offered an id that was rounded. */
function mayBeRounded(value: unknown): boolean {
  return isNumber(value) && Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER;
}

/** Converts a value to one of `types`, such as the enum value 1 of a string to "1". Undefined if it fits none. */
function asType(value: unknown, types: string[]): unknown {
  if (isContainer(value) || value === null || value === undefined) return undefined;
  const isNumeric = types.includes('number') || types.includes('integer');
  if (types.length === 0 || types.includes(typeof value) || (isNumeric && Number.isFinite(value)))
    return value;
  if (types.includes('string')) return String(value);
  if (isNumeric && /^-?\d+(\.\d+)?$/.test(String(value))) return Number(value);
  return types.includes('boolean') && (value === 'true' || value === 'false') ? value === 'true' : undefined;
}

/** OpenAPI 3.0 marks a bound as exclusive with `true`; JSON Schema puts the number there. */
function addBound(source: JsonObject, plain: JsonObject, inclusive: string, exclusive: string): void {
  const add = (name: string, written: unknown): void => {
    const bound = asType(written, ['number']);
    if (typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER) plain[name] = bound;
  };
  add(exclusive, source[exclusive]);
  add(asType(source[exclusive], ['boolean']) === true ? exclusive : inclusive, source[inclusive]);
}

function isUsablePattern(pattern: unknown): boolean {
  // A pattern written as /.../ would match literal slashes, which its author did not mean.
  if (typeof pattern !== 'string' || pattern.length > MAX_PATTERN_LENGTH || /^\/.*\/[a-z]*$/.test(pattern)) {
    return false;
  }
  try {
    return RegExp(pattern, 'u').unicode;
  } catch {
    return false;
  }
}
