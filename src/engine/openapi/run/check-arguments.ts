import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import { didYouMean } from '../../../base/nearest.ts';
import type { JsonSchema } from '../../toolkit/schema.ts';
import type { Details, Operation, Schema } from '../compiled.ts';
import { own } from '../json.ts';
import { fileFormsOf, filesIn } from './file-forms.ts';
import { fitSchemas } from './fit-schemas.ts';
import { withNumbersRead } from './numbers.ts';
import { plainMistakeIn } from './plain-mistakes.ts';
import type { Argument, Signature } from './signature.ts';
import { takesUndescribed, undescribedArgument } from './undescribed.ts';
import { faultIn } from './validator.ts';

/** In characters of JSON Schema, for one argument. What lies deeper is left for the app to check. */
const MAX_CHECKED_SCHEMA = 30_000;

const checkedSchemas = new WeakMap<Schema, JsonSchema>();

export interface Given {
  argument: Argument;
  value: unknown;
}

export function invalidArgument(path: string[], problem: string): TollgateError {
  const param = z.core
    .toDotPath(path.map((part) => (/^\d+$/.test(part) ? Number(part) : part)))
    .slice(0, 200);
  return new TollgateError('invalid_arguments', `${param || 'The input'} ${problem}`, {
    param: param || undefined,
  });
}

/** The arguments that were given, in the tool's order, with files as `File`s. Throws at the first fault. */
export function checkArguments(
  args: unknown,
  operation: Operation,
  signature: Signature,
  { definitions, dated }: Pick<Details, 'definitions' | 'dated'>,
): Given[] {
  const { body } = operation;
  if (!isJsonObject(args)) throw invalidArgument([], 'must be a table of keys and values.');
  const all = [...signature.arguments, ...extraArguments(args, operation, signature, { definitions, dated })];
  const given = all.flatMap((argument): Given | [] => {
    const value = own(args, argument.key);
    // A URL, a header or a file cannot be null, and models often write it for "none".
    if (value !== undefined && (value !== null || !(argument.parameter || argument.files)))
      return { argument, value };
    if (argument.required) throw invalidArgument([argument.key], 'is missing. Add it.');
    return [];
  });

  const checked = given.map(({ argument, value }): Given => {
    const files = argument.files && filesIn(argument.key, value, argument.files);
    if (files) return { argument, value: files };
    const schema = checkedSchema(argument.files?.otherwise ?? argument.schema, definitions);
    if (!faultIn(value, schema)) return { argument, value };
    const read = withNumbersRead(value, [schema]);
    let fault = faultIn(read, schema);
    // A path value decides which endpoint is reached, so it must always fit.
    if (fault && dated && argument.in !== 'path') {
      fault = plainMistakeIn(read, schema, { isJson: !argument.parameter && body?.kind === 'json' });
    }
    if (fault) throw invalidArgument([argument.key, ...fault.path], fault.problem);
    return { argument, value: read };
  });
  const fields = checked.filter(({ argument }) => argument.in === 'field');
  if (signature.spread && (fields.length > 0 || body?.required)) {
    const spread = dated ? { ...signature.spread, anyOf: undefined } : signature.spread;
    checkTogether(fields, signature, spread, definitions);
  }
  return checked;
}

function extraArguments(
  args: JsonObject,
  operation: Operation,
  signature: Signature,
  { definitions, dated }: Pick<Details, 'definitions' | 'dated'>,
): Argument[] {
  const { arguments: listed, spread } = signature;
  const known = new Set(listed.map(({ key }) => key));
  const renamed = new Map(listed.map(({ name, key }) => [name, key]));
  return Object.keys(args)
    .filter((key) => !known.has(key))
    .map((key) => {
      const schema = spread?.additionalProperties;
      if (schema && !renamed.has(key)) {
        const files = operation.body?.kind === 'multipart' ? fileFormsOf(schema, definitions) : undefined;
        return { key, name: key, in: 'field', required: false, schema, files };
      }
      const undescribed =
        !renamed.has(key) &&
        takesUndescribed(operation, dated) &&
        undescribedArgument(key, args, operation, signature, dated);
      if (undescribed) return undescribed;
      const hint =
        own(spread?.properties, key) && !renamed.has(key) ? '' : didYouMean(renamed.get(key) ?? key, known);
      throw invalidArgument([key], `is not a known key.${hint || ' Remove it.'}`);
    });
}

/** The rules that span fields: those that an optional body requires, and the branches of a union. */
function checkTogether(fields: Given[], signature: Signature, spread: Schema, definitions: Schema[]): void {
  const listed = signature.arguments.filter((argument) => argument.in === 'field');
  const sent = Object.fromEntries(
    fields.map(({ argument, value }) => [argument.name, value instanceof File ? '' : value]),
  );
  const missing = listed.find(({ name }) => spread.required?.includes(name) && !Object.hasOwn(sent, name));
  if (missing) throw invalidArgument([missing.key], 'is missing. Add it.');
  if (!spread.anyOf || listed.some(({ files }) => files?.several)) return;

  const fault = faultIn(sent, checkedSchema(unionOf(spread), definitions));
  if (!fault) return;
  const keyOf = (name: string): string => listed.find((argument) => argument.name === name)?.key ?? name;
  throw invalidArgument(
    fault.path.map((part, index) => (index === 0 ? keyOf(part) : part)),
    fault.problem,
  );
}

function unionOf({ anyOf, isExclusive }: Schema): Schema {
  return { anyOf, isExclusive };
}

function checkedSchema(schema: Schema, definitions: Schema[]): JsonSchema {
  const json =
    checkedSchemas.get(schema) ?? fitSchemas([schema], definitions, 'checked', MAX_CHECKED_SCHEMA)[0] ?? {};
  checkedSchemas.set(schema, json);
  return json;
}
