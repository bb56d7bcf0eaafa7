// Composio's Python SDK turns a schema into Pydantic models and a function's signature, and knows only part of JSON
// Schema. This rewrites a schema in that subset: objects have titles, a type is one word, and a union is a oneOf of types.
import { isJsonObject } from '../../base/json.ts';
import type { JsonSchema } from '../toolkit/schema.ts';
import type { Tool } from '../toolkit/tool.ts';

/** The most choices that the SDK takes for an argument. */
const MAX_CHOICES = 3;

const PYTHON_KEYWORDS =
  'False None True and as assert async await break class continue def del elif else except finally for from global if ' +
  'import in is lambda nonlocal not or pass raise return try while with yield';
/** LangChain takes these for its own arguments. */
const TAKEN = new Set([...PYTHON_KEYWORDS.split(' '), 'self', 'config', 'callbacks', 'run_manager']);

export function sdkSchemaOf(
  { slug, isCompiled }: Pick<Tool, 'slug' | 'isCompiled'>,
  { properties, required, ...rest }: JsonSchema,
): JsonSchema {
  const fields = Object.entries(Object(properties));
  const renamed = pythonNames(fields.map(([name]) => name));
  const shown = (name: string): string => renamed.get(name) ?? name;
  const asArgument = ([name, field]: [string, unknown]): [string, JsonSchema] => {
    const schema = withFewChoices(plain(isCompiled ? withDefaultInWords(Object(field)) : field, name));
    // The title of a renamed argument is its own name, which is accepted too.
    return [shown(name), renamed.has(name) || !schema.type ? { ...schema, title: name } : schema];
  };
  return {
    ...rest,
    type: 'object',
    title: `${slug}_Request`,
    properties: Object.fromEntries(fields.map(asArgument)),
    ...(Array.isArray(required) && { required: required.map(shown) }),
  };
}

/** LangChain sends each default as if the model had chosen it, and an update would then reset that field in the app. */
function withDefaultInWords({ default: usual, ...field }: JsonSchema): JsonSchema {
  if (usual === undefined) return field;
  return { ...field, description: `${field.description ?? ''} Default: ${JSON.stringify(usual)}.`.trim() };
}

/** The SDK does not look inside an allOf. */
function withFewChoices(schema: JsonSchema): JsonSchema {
  const { oneOf, anyOf, ...rest } = schema;
  const choices = (oneOf ?? anyOf ?? []) as JsonSchema[];
  if (choices.length <= MAX_CHOICES && choices.every(({ type }) => type)) return schema;
  return { ...rest, allOf: [{ type: rest.type, [oneOf ? 'oneOf' : 'anyOf']: choices }] };
}

function plain(given: unknown, title: string): JsonSchema {
  const schema = isJsonObject(given) ? given : {};
  if (Array.isArray(schema.type) || schema.anyOf || schema.oneOf) return plainUnion(schema, title);
  const { properties, items, ...rest } = schema;
  const type = schema.type ?? impliedType(schema);
  const typed = { ...rest, ...(type !== undefined && { type }) };
  if (isJsonObject(properties) && type === 'object') {
    if (!Object.keys(properties).every(isModelField)) return { ...typed, allOf: [{ type, properties }] };
    const fields = Object.entries(properties).map(([name, field]) => [name, plain(field, name)]);
    return { title, ...typed, properties: Object.fromEntries(fields) };
  }
  return items !== undefined && type === 'array' ? { ...typed, items: plain(items, title) } : typed;
}

function impliedType({ properties, items, ...rest }: JsonSchema): string | undefined {
  if (properties || items) return properties ? 'object' : 'array';
  const values = 'const' in rest ? [rest.const] : [rest.enum ?? []].flat();
  const [type, ...others] = new Set(values.map((value) => typeof value));
  return others.length === 0 && type !== 'object' ? type : undefined;
}

/** Choices are grouped by type, so that exactly one group fits a value, as oneOf asks. */
function plainUnion(schema: JsonSchema, title: string): JsonSchema {
  const { type, anyOf, oneOf, description, default: usual, ...shared } = schema;
  const about = {
    ...(description !== undefined && { description }),
    ...(usual !== undefined && { default: usual }),
  };
  const listed = anyOf ?? oneOf;
  // A type of its own says enough, and its choices only narrow it.
  if (listed && typeof type === 'string')
    return { ...plain({ type, ...shared }, title), ...about, anyOf: listed };

  const all = choicesOf({ type, anyOf: listed, ...shared });
  const choices = all.filter((each) => each.type !== 'null').map((each) => plain(each, title));
  const outer = { ...about, ...(choices.length < all.length && { nullable: true }) };
  if (choices.length === 0) return { type: 'null', ...about };
  if (choices.some((each) => !each.type)) return { anyOf: choices, ...outer };
  const hasFractions = choices.some((each) => each.type === 'number');
  const groups = Map.groupBy(choices, (each) =>
    hasFractions && each.type === 'integer' ? 'number' : each.type,
  );
  const [first, ...others] = Array.from(groups, ([kind, group]) =>
    group.length === 1 ? group[0] : { type: kind, anyOf: group },
  );
  // The SDK describes a oneOf by its choices alone.
  return others.length === 0
    ? { ...first, ...outer }
    : { oneOf: [{ ...first, ...(description !== undefined && { description }) }, ...others], ...outer };
}

/** A schema as a list of those with at most one type each. */
function choicesOf(given: unknown): JsonSchema[] {
  const { type, anyOf, oneOf, ...shared } = isJsonObject(given) ? given : ({} as JsonSchema);
  const listed = anyOf ?? oneOf;
  if (Array.isArray(listed)) return listed.flatMap((choice) => choicesOf({ type, ...shared, ...choice }));
  return [type].flat().map((each) => ({ ...shared, ...(each !== undefined && { type: each }) }));
}

/** Whether Pydantic keeps a field of this name as it is. */
function isModelField(name: string): boolean {
  return !/^(_|model_(config|dump|validate|fields|post_init)|(validate|Config)$)/.test(name);
}

/**
 * Maps each argument name that a Python function cannot have to a new name: `from` becomes `from_`, and
 * `start-date` becomes `start_date_`. Each ends with an underscore.
 */
export function pythonNames(names: string[]): Map<string, string> {
  const taken = new Set(names);
  const renamed = new Map<string, string>();
  for (const name of names.toSorted()) {
    if (/^[a-z]\w*$/i.test(name) && !TAKEN.has(name) && isModelField(name)) continue;
    let other = `${name
      .replace(/\W/g, '_')
      .replace(/^_+/, '')
      .replace(/^(?![a-z])|^(?=model_)/i, 'arg_')
      .slice(0, 56)}_`;
    while (taken.has(other)) other += '_';
    taken.add(other);
    renamed.set(name, other);
  }
  return renamed;
}
