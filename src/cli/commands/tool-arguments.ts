import { text } from 'node:stream/consumers';
import { isContainer, isJsonObject, jsonIn } from '../../base/json.ts';
import { CliError } from '../exit.ts';

/** As much of an argument's JSON Schema as a terminal needs. */
interface Field {
  type?: string | string[];
  /** The argument's original name, if it is listed under a name that Python allows. Both are accepted. */
  title?: string;
  anyOf?: Field[];
  oneOf?: Field[];
  allOf?: Field[];
  items?: Field;
  enum?: unknown[];
  default?: unknown;
  description?: string;
}

export function fieldsOf(schema: Record<string, unknown>): Map<string, Field> {
  return new Map(Object.entries(schema.properties ?? {}));
}

/** Empty if the field takes any type. */
export function typesOf({ type = [], anyOf = [], oneOf = [], allOf = [] }: Field): string[] {
  return [...new Set([type, ...[...anyOf, ...oneOf, ...allOf].map(typesOf)].flat())].filter(
    (each) => each !== 'null',
  );
}

/** `words` are `key=value` pairs, one JSON object, or "-" for a JSON object on standard input. */
export async function argumentsFrom(
  words: string[],
  schema: Record<string, unknown>,
): Promise<Record<string, unknown>> {
  const [first = ''] = words;
  if (words.length === 1 && (first === '-' || first.trimStart().startsWith('{'))) {
    const value = jsonIn(first === '-' ? await text(process.stdin) : first);
    if (isJsonObject(value)) return value;
    throw new CliError('The arguments are not a valid JSON object. Check their quotes, commas and brackets.');
  }

  const pairs = words.map((word, index) => {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    if (key) return { key, value };
    throw new CliError(`Argument ${index + 1} is not key=value. Put quotes around a value that has spaces.`);
  });
  const fields = fieldsOf(schema);
  return Object.fromEntries(
    [...Map.groupBy(pairs, ({ key }) => key)].map(([key, given]) => {
      const field = fields.get(key) ?? fields.values().find(({ title }) => title === key) ?? {};
      const written = given.map(({ value }) => value);
      return [key, argumentOf(key, written, field)];
    }),
  );
}

/** A list is written as JSON, or by repeating its key. */
function argumentOf(key: string, written: string[], field: Field): unknown {
  const [only = ''] = written;
  const types = typesOf(field);
  const isList = types.includes('array');
  if (written.length > 1 && !isList)
    throw new CliError(`${key} is given twice, and is not a list. Keep one.`);
  if (written.length === 1 && isList && /^\s*\[/.test(only)) {
    const list = jsonIn(only);
    if (list !== undefined) return list;
    throw new CliError(
      `${key} is not a valid JSON list. Put it in single quotes, or repeat ${key}= for each item.`,
    );
  }
  const isItems = written.length > 1 || (isList && types.length === 1);
  return isItems ? written.map((item) => parseValue(item, field.items ?? {})) : parseValue(only, field);
}

/** The schema decides, so that title=42 is text and page=42 a number. */
function parseValue(written: string, field: Field): unknown {
  const types = typesOf(field);
  const value = jsonIn(written);
  if (value === undefined) return written;
  return types.includes('string') && !(types.includes('object') && isContainer(value)) ? written : value;
}
