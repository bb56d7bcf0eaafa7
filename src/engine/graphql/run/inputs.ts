// Arguments are described and checked by the OpenAPI compiler's code, to which they are the fields of a JSON body.
import { isJsonObject, isNumber, type JsonObject } from '../../../base/json.ts';
import type { Operation as HttpOperation, Schema } from '../../openapi/compiled.ts';
import { mapValues, own } from '../../openapi/json.ts';
import { checkArguments } from '../../openapi/run/check-arguments.ts';
import { inputSchemaOf } from '../../openapi/run/schemas.ts';
import { signatureOf } from '../../openapi/run/signature.ts';
import type { JsonSchema } from '../../toolkit/schema.ts';
import {
  type Field,
  type Fields,
  isRequired,
  itemOf,
  type NamedType,
  nameIn,
  SCALARS,
  type Types,
  typeOf,
} from '../compiled.ts';

export interface Inputs {
  schema(): JsonSchema;
  /** The values to send, by the arguments' names. Throws at the first fault. */
  check(given: unknown): JsonObject;
}

export function inputsOf(types: Types, args: Fields): Inputs {
  const { schema, definitions } = schemasOf(types, args);
  const body = { kind: 'json', mediaType: 'application/json', required: true, schema } as const;
  const operation: HttpOperation = { method: 'POST', path: '', parameters: [], body, reply: {} };
  const signature = signatureOf(operation, definitions);
  return {
    schema: () => inputSchemaOf(signature, definitions),
    check: (given) =>
      Object.fromEntries(
        checkArguments(given, operation, signature, { definitions }).map(({ argument: { name }, value }) => [
          name,
          withIdsAsText(types, own(args, name)?.type ?? '', value),
        ]),
      ),
  };
}

function schemasOf(types: Types, args: Fields): { schema: Schema; definitions: Schema[] } {
  const indexes = new Map<string, number>();

  function ofType(type: string, isNullable = !type.endsWith('!')): Schema {
    const nullable = isNullable && ({ nullable: true } as const);
    const [item, name] = [itemOf(type), nameIn(type)];
    if (item) return { types: ['array'], items: ofType(item), ...nullable };
    const scalar = own(SCALARS, name);
    if (scalar) return { types: name === 'ID' ? [scalar, 'integer'] : [scalar], ...nullable };
    if (!indexes.has(name)) indexes.set(name, indexes.size);
    return { ref: indexes.get(name), ...nullable };
  }

  function ofField(field: Field, isOneOf: boolean): Schema {
    const name = nameIn(field.type);
    const description =
      field.description && `${field.description} ${hintFor(name, typeOf(types, name))}`.trim();
    return {
      ...ofType(field.type, isOneOf ? false : undefined),
      ...(description && { description }),
      ...(field.default !== undefined && { plain: { default: field.default } }),
    };
  }

  function ofFields(fields: Fields, isOneOf = false): Schema {
    return {
      types: ['object'],
      properties: mapValues(fields, (field) => ofField(field, isOneOf)),
      required: Object.entries(fields).flatMap(([name, field]) => (isRequired(field) ? name : [])),
      additionalProperties: false,
      ...(isOneOf && { plain: { minProperties: 1, maxProperties: 1 } }),
    };
  }

  const schema = ofFields(args);
  const definitions: Schema[] = [];
  // The types that these name join the map during the loop, so a recursive input does not recurse here.
  for (const name of indexes.keys()) {
    const type = typeOf(types, name);
    const description =
      `${hintFor(name, type)} ${type.kind === 'enum' ? '' : (type.description ?? '')}`.trim();
    const choices = type.members && { types: ['string'], plain: { enum: type.members } };
    definitions.push({ ...choices, ...(type.fields && ofFields(type.fields, type.isOneOf)), description });
  }
  return { schema, definitions };
}

/** What a field's own description may not say of its type. */
function hintFor(name: string, { kind, isOneOf, description = '' }: NamedType): string {
  if (kind === 'enum') return description;
  if (isOneOf) return 'Give exactly one of its fields.';
  return kind === 'scalar' && !own(SCALARS, name) ? `Its type is ${name}.` : '';
}

/** An ID may be given as a number, but a server that is written in JavaScript would round a long one. */
function withIdsAsText(types: Types, type: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => withIdsAsText(types, type, item));
  if (isNumber(value)) return nameIn(type) === 'ID' ? String(value) : value;
  const { fields } = typeOf(types, type);
  if (!fields || !isJsonObject(value)) return value;
  return mapValues(value, (part, name) => withIdsAsText(types, own(fields, name)?.type ?? '', part));
}
