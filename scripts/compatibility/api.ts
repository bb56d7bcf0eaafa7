import { fieldsOf, type Schema } from './schema-fields.ts';
import type { Field, Surface } from './surface.ts';

type Content = Record<string, { schema: Schema }>;

interface Operation {
  'x-key-kinds': string[];
  parameters?: { in: string; name: string; required?: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content: Content }>;
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

/** Each route, and each shared schema on the sides on which it is used. */
export function apiSurface({ paths, components }: OpenApi): Surface {
  const surface: Surface = new Map();
  function add(name: string, fields: Field[]): void {
    surface.set(name, [...(surface.get(name) ?? []), ...fields]);
    for (const { side, types } of fields) {
      for (const type of types) {
        const shared = type.startsWith('#') && components.schemas[type.slice(1)];
        if (!shared || surface.get(type)?.some((field) => field.side === side)) continue;
        add(type, fieldsOf(side, '$', true, [shared]));
      }
    }
  }
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      add(`${method.toUpperCase()} ${path}`, operationFields(operation));
    }
  }
  return surface;
}

function operationFields({
  'x-key-kinds': keys,
  parameters = [],
  requestBody,
  responses,
}: Operation): Field[] {
  return [
    { side: 'takes', path: 'key', isRequired: keys.length > 0, types: keys.length > 0 ? keys : ['any'] },
    ...parameters
      .filter((parameter) => parameter.in !== 'path')
      .flatMap(({ in: place, name, required = false, schema }) =>
        fieldsOf('takes', `${place} ${name}`, required, [schema]),
      ),
    ...contentFields('takes', 'body', requestBody?.content ?? {}),
    ...Object.entries(responses).flatMap(([status, { content }]) => contentFields('gives', status, content)),
  ];
}

/** Only JSON has fields: TOML has the same ones, and other bodies have none. */
function contentFields(side: Field['side'], name: string, content: Content): Field[] {
  return Object.entries(content).flatMap(([mediaType, { schema }]) => {
    if (mediaType !== 'application/json') {
      return { side, path: `${name} as ${mediaType}`, isRequired: false, types: ['any'] };
    }
    // The server reads a missing body as an empty object.
    const mayBeMissing = side === 'takes' && schema.type === 'object' && !schema.required?.length;
    return fieldsOf(side, name, !mayBeMissing, [schema]);
  });
}
