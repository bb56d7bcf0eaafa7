import { sampleOf } from '../../test/support/samples.ts';
import { shapesOf } from '../shapes.ts';

/** A sample takes one branch of each union, and that may contradict another argument. */
const VARIANTS = [0, 1, 2, 3];
const MAX_DEPTH = 12;
const OPERATIONS_TRIED = 4;
const FILE = { name: 'sample.txt', content: 'sample' };

/**
 * Arguments for a tool: first the fewest that its own schema asks for. That schema is cut short if it is large, so
 * samples of the bodies and parameters of the operations that are most like the tool follow.
 */
export async function* samplesFor({ slug, input_parameters }, { operations }) {
  const schema = withOwnNames(input_parameters);
  const fewest = await valueFor(schema, 0);
  yield fewest;

  const likeness = (operation) => {
    const names = new Set([
      ...operation.parameters.map(({ name }) => name),
      ...bodiesOf(operation).flatMap(fieldNamesOf),
    ]);
    return overlapOf(names, Object.keys(schema.properties)) + overlapOf(wordsOf(slug), wordsOf(operation.id));
  };
  const likeliest = operations
    .map((operation) => [operation, likeness(operation)])
    .sort(([, a], [, b]) => b - a)
    .slice(0, OPERATIONS_TRIED);
  for (const variant of VARIANTS) {
    for (const [operation] of likeliest) {
      const args = { ...fewest };
      for (const { name, required, schema: own, content = {} } of operation.parameters) {
        if (required && name in args)
          args[name] = await valueFor(own ?? Object.values(content)[0]?.schema, variant);
      }
      yield args;
      for (const body of bodiesOf(operation)) {
        const value = await valueFor(body, variant, { takesFiles: true });
        yield 'body' in schema.properties && !fieldNamesOf(body).includes('body')
          ? { ...args, body: value }
          : { ...args, ...value };
      }
    }
  }
}

/** The API lists an argument such as `from` as `from_`, for Python's sake, with its own name as its title. */
function withOwnNames({ properties, required = [] }) {
  const ownName = (key) => (key.endsWith('_') ? (properties[key].title ?? key) : key);
  const fields = Object.entries(properties).map(([key, field]) => [ownName(key), field]);
  return { properties: Object.fromEntries(fields), required: required.map(ownName) };
}

const overlapOf = (one, other) =>
  new Set(one).intersection(new Set(other)).size / (new Set([...one, ...other]).size || 1);
const wordsOf = (name) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
const bodiesOf = ({ body }) => Object.values(body?.content ?? {}).map(({ schema }) => schema);

function fieldNamesOf(schema) {
  const names = shapesOf(schema).flatMap(({ properties }) => Object.keys(properties));
  return names.length > 0 ? names : ['body'];
}

/** A keyword that `shapesOf` does not keep. */
function keywordIn(schema, name) {
  return schema && (schema[name] ?? keywordIn((schema.allOf ?? schema.oneOf ?? schema.anyOf)?.[0], name));
}

async function valueFor(schema, variant, { takesFiles = false, depth = 0 } = {}) {
  const shapes = shapesOf(schema);
  const {
    types = [],
    choices,
    properties,
    required,
    items,
    format,
    ...bounds
  } = shapes[variant % shapes.length];
  if (format === 'binary' && takesFiles) return FILE;
  if (depth > MAX_DEPTH) return null;
  const inner = { takesFiles, depth: depth + 1 };
  const type = types.find((each) => each !== 'null') ?? (required.length > 0 ? 'object' : undefined);
  if (type === 'array') return Array(bounds.minItems ?? 1).fill(await valueFor(items, variant, inner));
  if (type !== 'object')
    return sampleOf({
      ...schema,
      anyOf: undefined,
      ...bounds,
      type,
      enum: choices,
      pattern: keywordIn(schema, 'pattern'),
    });

  const names = [
    ...required,
    ...[...Object.keys(properties), 'a'].slice(0, keywordIn(schema, 'minProperties') ?? 0),
  ];
  const writable = names.filter((name) => !shapesOf(properties[name]).some(({ readOnly }) => readOnly));
  return Object.fromEntries(
    await Promise.all(
      writable.map(async (name) => [name, await valueFor(properties[name] ?? bounds.others, variant, inner)]),
    ),
  );
}
