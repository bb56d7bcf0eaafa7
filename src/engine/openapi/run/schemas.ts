import { sizeOf } from '../../../base/fit.ts';
import { fileArgument } from '../../toolkit/file.ts';
import { type JsonSchema, jsonSchemaOf, lazily } from '../../toolkit/schema.ts';
import type { Operation, Schema } from '../compiled.ts';
import type { FileForms } from './file-forms.ts';
import { fitSchemas } from './fit-schemas.ts';
import { allowedTypesOf, flatten } from './flatten.ts';
import type { Argument, Signature } from './signature.ts';

/** In characters of JSON. What does not fit is still accepted and sent; it is only not spelled out. */
export const MAX_INPUT_SCHEMA = 12_000;
export const MAX_OUTPUT_SCHEMA = 4000;
/** For the keywords around the properties. */
const FRAME = 200;

const fileSchema = lazily(() => jsonSchemaOf(fileArgument.in));

const FILE_RESULT: JsonSchema = {
  type: 'object',
  properties: {
    file: {
      type: 'object',
      properties: {
        name: { type: 'string' },
        mimetype: { type: 'string' },
        size: { type: 'integer', description: 'In bytes.' },
        encoding: { type: 'string', enum: ['text', 'base64'] },
        content: { type: 'string' },
      },
    },
  },
};

export function inputSchemaOf(signature: Signature, definitions: Schema[], takesOthers = false): JsonSchema {
  const costOf = (each: Argument): number =>
    (each.key.length + 4) * (each.required ? 2 : 1) + sizeOf(each.files && withFileForms(each.files, {}));
  const requiredFirst = signature.arguments.toSorted((a, b) => Number(b.required) - Number(a.required));
  const { listed, left } = listWithin(requiredFirst, costOf, MAX_INPUT_SCHEMA);

  const schemas = fitSchemas(
    listed.map(({ schema, files }) => (files ? (files.otherwise ?? {}) : schema)),
    definitions,
    'shown',
    left,
  );
  const required = listed.filter((each) => each.required).map(({ key }) => key);
  const isOpen = listed.length < requiredFirst.length || Boolean(signature.spread?.additionalProperties);
  return {
    type: 'object',
    properties: Object.fromEntries(
      listed.map(({ key, files }, index) => [
        key,
        files ? withFileForms(files, schemas[index]) : schemas[index],
      ]),
    ),
    ...(required.length > 0 && { required }),
    additionalProperties: isOpen || takesOthers,
  };
}

/** `others` describes the values that the argument takes in place of a file. */
function withFileForms({ one, several, otherwise }: FileForms, others: JsonSchema = {}): JsonSchema {
  const forms: JsonSchema[] = [
    ...(one ? [fileSchema()] : []),
    ...(several ? [{ type: 'array', items: fileSchema() }] : []),
    ...(otherwise ? [others] : []),
  ];
  return forms.length === 1 && forms[0] ? forms[0] : { anyOf: forms };
}

/** Describes what `resultOf` makes of the reply. Replies stray from their descriptions, so nothing is required. */
export function outputSchemaOf({ reply }: Operation, definitions: Schema[]): JsonSchema {
  if (reply.isBinary) return FILE_RESULT;
  const schema = flatten(reply.schema ?? {}, definitions);
  const [type = 'object'] = allowedTypesOf(schema);
  const key = { array: 'items', string: 'text' }[type] ?? 'value';
  const fields = Object.entries(type === 'object' ? (schema.properties ?? {}) : { [key]: schema });
  const { listed, left } = listWithin(fields, ([name]) => sizeOf(name) + 2, MAX_OUTPUT_SCHEMA);
  const schemas = fitSchemas(
    listed.map(([, field]) => field),
    definitions,
    'result',
    left,
  );
  return {
    type: 'object',
    properties: Object.fromEntries(listed.map(([name], index) => [name, schemas[index]])),
  };
}

/** The first items that fit in the budget, keeping enough room to give at least the type of each. */
function listWithin<Item>(
  items: Item[],
  costOf: (item: Item) => number,
  budget: number,
): { listed: Item[]; left: number } {
  const listed: Item[] = [];
  let left = budget - FRAME;
  for (const item of items) {
    if (left - costOf(item) < 30 * (listed.length + 1)) break;
    left -= costOf(item);
    listed.push(item);
  }
  return { listed, left };
}
