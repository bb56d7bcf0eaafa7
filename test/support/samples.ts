import * as fc from 'fast-check';

/** The least value that a JSON Schema without `$ref` accepts. `variant` picks among the branches of a union. */
export async function sampleOf(schema, variant = 0) {
  const { anyOf, ...rest } = schema;
  if (anyOf) {
    const branch = anyOf[variant % anyOf.length];
    const required = [...(rest.required ?? []), ...(branch.required ?? [])];
    return sampleOf(
      { ...rest, ...branch, required, properties: { ...rest.properties, ...branch.properties } },
      variant,
    );
  }
  if (schema.enum) return schema.enum.find((choice) => choice !== '') ?? '';
  switch ([schema.type].flat()[0] ?? (schema.required?.length ? 'object' : 'string')) {
    case 'object': {
      const optional = Object.keys(schema.properties ?? {}).slice(0, schema.minProperties ?? 0);
      const names = [...(schema.required ?? []), ...optional];
      if (names.length === 0 && schema.minProperties) names.push('a');
      const fieldOf = (name) => schema.properties?.[name] ?? (schema.additionalProperties || {});
      const values = await Promise.all(names.map((name) => sampleOf(fieldOf(name), variant)));
      return Object.fromEntries(names.map((name, index) => [name, values[index]]));
    }
    case 'array':
      return Array(schema.minItems ?? 1).fill(await sampleOf(schema.items, variant));
    case 'integer':
    case 'number':
      return numberFor(schema);
    case 'boolean':
      return true;
    case 'null':
      return null;
    default:
      return textFor(schema);
  }
}

function numberFor({ minimum, exclusiveMinimum, maximum, exclusiveMaximum }) {
  const candidates = [minimum, 1, maximum, exclusiveMinimum + 1, (exclusiveMinimum + exclusiveMaximum) / 2];
  const isOutside = (number) =>
    number < minimum || number > maximum || number <= exclusiveMinimum || number >= exclusiveMaximum;
  return candidates.find((number) => Number.isFinite(number) && !isOutside(number));
}

const textsByRule = new Map();

async function textFor({ pattern, minLength = 1, maxLength = Number.POSITIVE_INFINITY }) {
  const plain = 'a'.repeat(minLength);
  if (!pattern || new RegExp(pattern, 'u').test(plain)) return plain;
  const rule = `${minLength} ${maxLength} ${pattern}`;
  if (!textsByRule.has(rule)) {
    const texts = await fc.sample(fc.stringMatching(new RegExp(pattern)), { seed: 5, numRuns: 200 });
    const fits = (text) =>
      text.length >= minLength && text.length <= maxLength && /^[ -~]*[!-\-/-~][ -~]*$/.test(text);
    textsByRule.set(
      rule,
      ['1'.repeat(minLength), ...texts].find((text) => fits(text) && new RegExp(pattern, 'u').test(text)),
    );
  }
  return textsByRule.get(rule);
}
