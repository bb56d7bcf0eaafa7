// Arguments are described and checked by the OpenAPI compiler's code, to which they are the fields of a JSON body.
import { isJsonObject, isNumber, type JsonObject } from '../../../base/json.ts';
import type { Operation as HttpOperation } from '../../openapi/compiled.ts';
import { mapValues, own } from '../../openapi/json.ts';
import { checkArguments } from '../../openapi/run/check-arguments.ts';
import { inputSchemaOf } from '../../openapi/run/schemas.ts';
import { signatureOf } from '../../openapi/run/signature.ts';
import type { JsonSchema } from '../../toolkit/schema.ts';
import { type Fields, nameIn, type Types, typeOf } from '../compiled.ts';
import { inputTypesOf } from './input-types.ts';

interface Inputs {
  schema(): JsonSchema;
  /** The values to send, by the arguments' names. Throws at the first fault. */
  check(given: unknown): JsonObject;
}

export function inputsOf(types: Types, args: Fields): Inputs {
  const { schemaOf, definitions } = inputTypesOf(types);
  const schema = schemaOf(args);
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

/** An ID may be given as a number, but a server that is written in JavaScript would round a long one. */
function withIdsAsText(types: Types, type: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => withIdsAsText(types, type, item));
  if (isNumber(value)) return nameIn(type) === 'ID' ? String(value) : value;
  const { fields } = typeOf(types, type);
  if (!fields || !isJsonObject(value)) return value;
  return mapValues(value, (part, name) => withIdsAsText(types, own(fields, name)?.type ?? '', part));
}
