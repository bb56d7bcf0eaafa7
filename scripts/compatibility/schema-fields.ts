import type { Field } from './surface.ts';

/** The parts of a JSON Schema that give a value its shape. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
}

/** The field at `path`, which may have any of these shapes, and all that is inside it. */
export function fieldsOf(side: Field['side'], path: string, isRequired: boolean, shapes: Schema[]): Field[] {
  const choices = shapes.flatMap(choicesOf);
  const inside = (step: string, required: boolean, parts: (Schema | boolean | undefined)[]): Field[] => {
    const schemas = parts.filter((part) => typeof part === 'object');
    return schemas.length > 0 ? fieldsOf(side, path + step, required, schemas) : [];
  };
  const objects = choices.filter(({ type }) => [type].flat().includes('object'));
  const names = new Set(objects.flatMap(({ properties = {} }) => Object.keys(properties)));
  const isAlways = (name: string): boolean => objects.every(({ required }) => required?.includes(name));
  return [
    { side, path, isRequired, types: [...new Set(choices.flatMap(typesOf))] },
    ...Array.from(names).flatMap((name) =>
      inside(
        `.${name}`,
        isAlways(name),
        objects.map(({ properties }) => properties?.[name]),
      ),
    ),
    ...inside(
      '.*',
      false,
      objects.map(({ additionalProperties }) => additionalProperties),
    ),
    ...inside(
      '[]',
      true,
      choices.map(({ items }) => items),
    ),
  ];
}

/** The generator writes allOf to extend a shared schema, or to make one nullable. */
function choicesOf(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap(choicesOf) ?? [schema];
}

function typesOf(schema: Schema): string[] {
  if (schema.$ref) return [`#${schema.$ref.split('/').at(-1)}`];
  const values = 'const' in schema ? [schema.const] : schema.enum;
  return values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? 'any'].flat();
}
