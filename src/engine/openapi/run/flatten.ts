import { MAX_FIELDS, type Schema } from '../compiled.ts';

/** Past this many `$ref` and `allOf` parts of one schema, the rest are left for the app to check. */
const MAX_PARTS = 100;

const flattened = new WeakMap<Schema, Schema>();

/** One level of a schema, with its `$ref` and `allOf` merged in. Each part counts once, so a cycle ends. */
export function flatten(schema: Schema, definitions: Schema[]): Schema {
  if (schema.ref === undefined && !schema.allOf) return schema;
  const known = flattened.get(schema);
  if (known) return known;

  const seen = new Set<Schema>();
  function partsOf(part: Schema | undefined): Schema[] {
    if (!part || seen.has(part) || seen.size >= MAX_PARTS) return [];
    seen.add(part);
    const { ref, allOf = [], ...rest } = part;
    return [...partsOf(definitions[ref ?? -1]), ...allOf.flatMap(partsOf), rest];
  }
  const merged = merge(partsOf(schema));
  flattened.set(schema, merged);
  return merged;
}

/** Later parts outrank earlier ones, except that fields, and what is required of them, add up. */
function merge(parts: Schema[]): Schema {
  const merged: Schema = Object.assign({}, ...parts);
  if (merged.plain) merged.plain = Object.assign({}, ...parts.map(({ plain }) => plain));
  if (merged.required) merged.required = parts.flatMap(({ required = [] }) => required).slice(0, MAX_FIELDS);
  if (merged.isExclusive && !parts.findLast(({ anyOf }) => anyOf)?.isExclusive) delete merged.isExclusive;
  const tables = parts.flatMap(({ properties }) => properties ?? []);
  if (tables.length < 2) return merged;

  // Taken literally, one part's `additionalProperties: false` would refuse the fields of every other part.
  if (merged.additionalProperties === false) delete merged.additionalProperties;
  const fields = new Map<string, Schema>();
  let count = 0;
  for (const table of tables) {
    if (count >= MAX_FIELDS)
      return { ...merged, properties: Object.fromEntries(fields), additionalProperties: {} };
    for (const [name, field] of Object.entries(table)) {
      const inherited = fields.get(name);
      fields.set(name, inherited ? { allOf: [inherited, field] } : field);
      count++;
    }
  }
  return { ...merged, properties: Object.fromEntries(fields) };
}

/** The types that a flat schema allows, as stated or as its keywords imply. Empty if it allows any. */
export function allowedTypesOf({ types, properties, additionalProperties, items }: Schema): string[] {
  if (types) return types;
  if (properties || additionalProperties) return ['object'];
  return items ? ['array'] : [];
}
