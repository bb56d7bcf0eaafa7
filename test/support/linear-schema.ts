import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { startHost } from './hosts.ts';
import linearSdk from './programs/linear-sdk.ts';

// Linear's SDK ships no schema, but its types were generated from one. This turns them back.

const modules = linearSdk();
const { buildSchema, getNullableType, graphql, isEnumType, isLeafType, isListType } = createRequire(
  join(modules, 'tests'),
)('graphql');

const folder = join(modules, '@linear/sdk/dist');
const file = readdirSync(folder).find((name) => /^index-.*\.d\.mts$/.test(name));
const source = readFileSync(join(folder, file), 'utf8').replace(/\/\*\*[\s\S]*?\*\//g, '');

const enums = new Map(
  Array.from(source.matchAll(/^declare enum (\w+) \{([^}]*)\}/gm), ([, name, body]) => [
    name,
    body.match(/(?<=")\w+(?=")/g),
  ]),
);
const objects = new Map(
  Array.from(source.matchAll(/^type (\w+) = (?:\w+ & )*\{\n([\s\S]*?)^\};/gm), ([, name, body]) => [
    name,
    Array.from(body.matchAll(/^ {2}([a-zA-Z]\w*)(\??): (.*);$/gm), ([, field, mark, type]) => ({
      field,
      isOptional: mark === '?',
      type,
    })),
  ]),
);
const definitions = new Map(['ID', 'String', 'Int', 'Float', 'Boolean'].map((name) => [name, '']));

function typeOf(written, keyword) {
  const [, wrapper, inner] = /^(\w+)<(.*)>$/.exec(written) ?? [];
  if (wrapper === 'Array') return `[${typeOf(inner, keyword)}]!`;
  if (wrapper) return typeOf(inner, keyword).replace(/!$/, '');
  const scalar = /^Scalars\["(\w+)"\]/.exec(written)?.[1];
  const name = scalar ?? written;
  if (!definitions.has(name)) {
    definitions.set(name, `scalar ${name}`);
    if (enums.has(name)) definitions.set(name, `enum ${name} { ${enums.get(name).join(' ')} }`);
    if (!scalar && objects.has(name))
      definitions.set(name, `${keyword} ${name} { ${fieldsOf(name, keyword)} }`);
  }
  return `${name}!`;
}

function fieldsOf(name, keyword) {
  const fields = objects.get(name).map(({ field, isOptional, type }) => {
    const holder = `${name}${field[0].toUpperCase()}${field.slice(1)}Args`;
    const parameters = keyword === 'type' && objects.has(holder) ? `(${fieldsOf(holder, 'input')})` : '';
    return `${field}${parameters}: ${typeOf(type, keyword).replace(/!$/, isOptional ? '' : '!')}`;
  });
  return fields.join(' ');
}

for (const root of ['Query', 'Mutation']) typeOf(root, 'type');
const schema = buildSchema([...definitions.values()].join('\n'), { assumeValid: true });

export const ID = '00000000-0000-4000-8000-000000000000';

/** Everything exists, is named "word" and happened just now. */
function invent(declared, field) {
  const type = getNullableType(declared);
  if (isListType(type)) return [invent(type.ofType, field)];
  if (isEnumType(type)) return type.getValues()[0].value;
  if (!isLeafType(type)) return {};
  const byType = {
    ID,
    Int: 1,
    Float: 1,
    Boolean: field !== 'hasNextPage',
    DateTime: new Date().toISOString(),
  };
  return byType[type.name] ?? 'word';
}

/** A server that takes only what Linear's schema allows. `values` replaces what it would invent, by field name. */
export async function startLinearSchema(values = {}) {
  const errors = [];
  const host = await startHost('api.linear.app', async ({ body }, response) => {
    const { query, variables } = JSON.parse(body);
    const fieldResolver = (_parent, _args, _context, { returnType, fieldName }) =>
      values[fieldName] ?? invent(returnType, fieldName);
    const result = await graphql({ schema, source: query, variableValues: variables, fieldResolver });
    errors.push(...(result.errors ?? []).map(({ message }) => message));
    response.writeHead(result.errors ? 400 : 200).end(JSON.stringify(result));
  });
  return { host, errors, operations: () => host.requests.map(({ body }) => JSON.parse(body)) };
}
