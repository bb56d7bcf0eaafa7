// A first look at a schema as the description writes it, before `Definitions` converts it.
import type { JsonObject } from '../../../base/json.ts';
import { asList, asObject, asText } from '../json.ts';
import { isBinary } from './keywords.ts';
import { describeBroken, resolveIfAble, schemaOfRef } from './references.ts';

const MAX_PARTS = 500;

/** A schema, and all that its `$ref`, `allOf` and unions lead to. `onBroken` is told of a `$ref` that leads nowhere. */
export function partsOf(
  document: JsonObject,
  schema: unknown,
  onBroken?: (reason: string) => void,
): JsonObject[] {
  const parts = new Set([asObject(schema)]);
  for (const { $ref, allOf, oneOf, anyOf } of parts) {
    const target = typeof $ref === 'string' ? schemaOfRef(document, $ref) : [];
    if (target === undefined) onBroken?.(describeBroken(document, asText($ref)));
    for (const inner of [target ?? [], asList(allOf), asList(oneOf), asList(anyOf)].flat()) {
      if (parts.size < MAX_PARTS) parts.add(asObject(inner));
    }
  }
  return [...parts];
}

/** Whether a field of the schema takes a file or a list of files. */
export function hasFileField(document: JsonObject, schema: unknown): boolean {
  const fields = partsOf(document, schema).flatMap(({ properties }) =>
    Object.values(resolveIfAble(document, properties)),
  );
  return partsOf(document, { anyOf: fields }).some(
    (part) => isBinary(part) || partsOf(document, part.items).some(isBinary),
  );
}

/** Whether `schema` is an `allOf` of `base` and more. */
export function extendsSchema(document: JsonObject, schema: unknown, base: unknown): boolean {
  const parts = asList(resolveIfAble(document, schema).allOf).map((part) => resolveIfAble(document, part));
  return parts.includes(resolveIfAble(document, base));
}

/** The one value that a schema allows, or else its default. */
export function givenValueOf(document: JsonObject, schema: unknown): string | undefined {
  const {
    const: constant,
    enum: listed,
    default: byDefault,
  } = Object.assign(
    {},
    ...partsOf(document, withoutUnions(resolveIfAble(document, schema))),
    asObject(schema),
  );
  const value = constant ?? (asList(listed).length === 1 ? listed[0] : byDefault);
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

/** A constant in one branch of a union is only a choice. */
function withoutUnions({ oneOf: _oneOf, anyOf: _anyOf, ...rest }: JsonObject): JsonObject {
  return rest;
}
