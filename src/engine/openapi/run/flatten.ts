import type { Schema } from '../compiled.ts';
import { own } from '../json.ts';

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
  const merged = partsOf(schema).reduce(merge);
  flattened.set(schema, merged);
  return merged;
}

function merge(base: Schema, part: Schema): Schema {
  const merged = { ...base, ...part };
  if (base.plain && part.plain) merged.plain = { ...base.plain, ...part.plain };
  if (base.required && part.required) merged.required = [...base.required, ...part.required];
  if (part.anyOf && !part.isExclusive) delete merged.isExclusive;
  if (!base.properties || !part.properties) return merged;

  const refined = Object.entries(part.properties).map(([name, field]) => {
    const inherited = own(base.properties, name);
    return [name, inherited ? { allOf: [inherited, field] } : field];
  });
  merged.properties = { ...base.properties, ...Object.fromEntries(refined) };
  // Read strictly, a closed part would refuse the fields of every other part.
  if (merged.additionalProperties === false) delete merged.additionalProperties;
  return merged;
}

/** The types that a flat schema allows, as stated or as its keywords imply. Empty if it allows any. */
export function typesOf({ types, properties, additionalProperties, items }: Schema): string[] {
  if (types) return types;
  if (properties || additionalProperties) return ['object'];
  return items ? ['array'] : [];
}
