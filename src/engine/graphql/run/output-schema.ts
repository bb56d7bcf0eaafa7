import { sizeOf } from '../../../base/fit.ts';
import { own } from '../../openapi/json.ts';
import { shorten } from '../../openapi/prose.ts';
import { MAX_OUTPUT_SCHEMA } from '../../openapi/run/schemas.ts';
import type { JsonSchema } from '../../toolkit/schema.ts';
import {
  isLeaf,
  isRequired,
  itemOf,
  listFields,
  type NamedField,
  nameIn,
  SCALARS,
  type Types,
  typeOf,
} from '../compiled.ts';
import type { SelectedField, Selection } from './document.ts';

const PARTIAL_ERRORS = { type: 'array', description: 'What failed, if only a part of the call did.' };

interface Detail {
  hasDescriptions: boolean;
  /** An object of which more fields than this are selected only names them. */
  spelledOut: number;
  /** The longest list of names. */
  length: number;
}

/** From the most to the least. */
const DETAILS: Detail[] = [
  { hasDescriptions: true, spelledOut: 150, length: 4000 },
  { hasDescriptions: false, spelledOut: 150, length: 4000 },
  ...[3400, 2400, 1500, 700, 300].map((length) => ({ hasDescriptions: false, spelledOut: 10, length })),
  { hasDescriptions: false, spelledOut: 1, length: 2000 },
];

/** Describes the default selection, and names what else each of its main objects offers. `root` is the outermost field. */
export function outputSchemaOf(types: Types, root: SelectedField, errorsKey: string): JsonSchema {
  const around = (schema: JsonSchema): JsonSchema => ({
    type: 'object',
    properties: { [root.field.name]: schema, [errorsKey]: PARTIAL_ERRORS },
  });
  const schemas = DETAILS.values().map((detail) => around(schemaOf(types, root, root.field.type, detail)));
  return schemas.find((schema) => sizeOf(schema) <= MAX_OUTPUT_SCHEMA) ?? around({});
}

/** As they are written in a selection: "title, author{}, label(name){}, ... on Bot{}". */
export function choicesAmong(types: Types, parent: string, fields: NamedField[]): string {
  const written = fields
    .filter(({ isDeprecated }) => !isDeprecated)
    .map(({ name, type, args }) => {
      const needed = listFields(args).filter((each) => isRequired(each) || each.name === 'first');
      return `${name}${needed.length > 0 ? `(${needed.map((each) => each.name)})` : ''}${isLeaf(types, type) ? '' : '{}'}`;
    });
  return [...written, ...(typeOf(types, parent).members ?? []).map((member) => `... on ${member}{}`)].join(
    ', ',
  );
}

function schemaOf(types: Types, selected: SelectedField, type: string, detail: Detail): JsonSchema {
  const { field, selection } = selected;
  const said = detail.hasDescriptions && type === field.type ? shorten(field.description ?? '', 80) : '';
  const described = (text: string): JsonSchema => (text ? { description: text } : {});
  const [item, name] = [itemOf(type), nameIn(type)];
  if (item) return { type: 'array', ...described(said), items: schemaOf(types, selected, item, detail) };
  if (!selection) {
    const json = typeOf(types, name).kind === 'enum' ? 'string' : own(SCALARS, name);
    return { ...(json && { type: json }), ...described(said) };
  }

  const parts = new Map(fieldsIn(selection).map((part) => [part.alias ?? part.field.name, part]));
  const others = listFields(typeOf(types, name).fields).filter((each) => !parts.has(each.name));
  const isSpelledOut = parts.size <= detail.spelledOut;
  // A related object has only its id and label selected. Listing all that it offers would crowd out the main one.
  const isRelated = selection.every((part) => !part.selection) && parts.size <= 4 && others.length > 20;
  const choices = isRelated ? '' : choicesAmong(types, name, others);
  const text = [
    `${name}.`,
    said,
    !isSpelledOut && `Has: ${[...parts.keys()].join(', ')}.`,
    choices && `Can also select: ${choices}`,
  ];
  const properties = Array.from(isSpelledOut ? parts : [], ([key, part]) => [
    key,
    schemaOf(types, part, part.field.type, detail),
  ]);
  return {
    type: 'object',
    description: shorten(text.filter(Boolean).join(' '), detail.length),
    ...(isSpelledOut && { properties: Object.fromEntries(properties) }),
  };
}

function fieldsIn(selection: Selection): SelectedField[] {
  return selection.flatMap((part) => ('on' in part ? fieldsIn(part.selection) : part));
}
