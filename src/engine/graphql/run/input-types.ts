import type { Schema } from '../../openapi/compiled.ts';
import { mapValues, own } from '../../openapi/json.ts';
import {
  type Field,
  type Fields,
  isRequired,
  itemOf,
  type NamedType,
  nameIn,
  SCALARS,
  type Types,
  typeOf,
} from '../compiled.ts';

/** A toolkit's input types, in the form that the OpenAPI compiler gives them. */
interface InputTypes {
  schemaOf(args: Fields): Schema;
  definitions: Schema[];
}

/** All the tools of a toolkit share these, since one filter often leads to every other. */
const converted = new WeakMap<Types, InputTypes>();

export function inputTypesOf(types: Types): InputTypes {
  const inputTypes = converted.get(types) ?? convert(types);
  converted.set(types, inputTypes);
  return inputTypes;
}

function convert(types: Types): InputTypes {
  const inputs = Object.entries(types).filter(([, { kind }]) => ['scalar', 'enum', 'input'].includes(kind));
  const indexes = new Map(inputs.map(([name], index) => [name, index]));

  function ofType(type: string, isNullable = !type.endsWith('!')): Schema {
    const nullable = isNullable && ({ nullable: true } as const);
    const [item, name] = [itemOf(type), nameIn(type)];
    if (item) return { types: ['array'], items: ofType(item), ...nullable };
    const scalar = own(SCALARS, name);
    if (scalar) return { types: name === 'ID' ? [scalar, 'integer'] : [scalar], ...nullable };
    return { ref: indexes.get(name), ...nullable };
  }

  function ofField(field: Field, isOneOf: boolean): Schema {
    const name = nameIn(field.type);
    const description =
      field.description && `${field.description} ${hintFor(name, typeOf(types, name))}`.trim();
    return {
      ...ofType(field.type, isOneOf ? false : undefined),
      ...(description && { description }),
      ...(field.default !== undefined && { plain: { default: field.default } }),
    };
  }

  function ofFields(fields: Fields, isOneOf = false): Schema {
    return {
      types: ['object'],
      properties: mapValues(fields, (field) => ofField(field, isOneOf)),
      required: Object.entries(fields).flatMap(([name, field]) => (isRequired(field) ? name : [])),
      additionalProperties: false,
      ...(isOneOf && { plain: { minProperties: 1, maxProperties: 1 } }),
    };
  }

  const definitions = inputs.map(([name, type]): Schema => {
    const description =
      `${hintFor(name, type)} ${type.kind === 'enum' ? '' : (type.description ?? '')}`.trim();
    const choices = type.members && { types: ['string'], plain: { enum: type.members } };
    return { ...choices, ...(type.fields && ofFields(type.fields, type.isOneOf)), description };
  });
  return { schemaOf: ofFields, definitions };
}

/** What a field's own description may not say of its type. */
function hintFor(name: string, { kind, isOneOf, description = '' }: NamedType): string {
  if (kind === 'enum') return description;
  if (isOneOf) return 'Give exactly one of its fields.';
  return kind === 'scalar' && !own(SCALARS, name) ? `Its type is ${name}.` : '';
}
