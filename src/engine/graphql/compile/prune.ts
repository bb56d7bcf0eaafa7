import { mapValues, own } from '../../openapi/json.ts';
import { shorten } from '../../openapi/prose.ts';
import { type Field, type NamedType, nameIn, type Types } from '../compiled.ts';
import type { Found } from './operations.ts';
import { namesUsedBy, reachedFrom } from './types.ts';
import { withoutFiles } from './uploads.ts';

const RESULT_DESCRIPTION_LENGTH = 80;
const NAMED_IN_NOTE = 5;

/** What is stored: the types that the operations use, with no way into a barred type, and less prose. */
export function typesToKeep(types: Types, { operations, barred }: Found, notes: Set<string>): Types {
  const leadingBack: string[] = [];
  function prune(name: string, type: NamedType): NamedType {
    const { kind, fields, members } = type;
    if (!fields) return type;
    if (kind === 'input') return { ...type, fields: withoutFiles(types, name, fields, notes) };
    const kept = Object.entries(fields).filter(([fieldName, field]) => {
      if (barred.has(nameIn(field.type))) leadingBack.push(`${name}.${fieldName}`);
      return !barred.has(nameIn(field.type));
    });
    return {
      kind,
      fields: mapValues(Object.fromEntries(kept), withLessProse),
      ...(members && { members: [...new Set(members)].filter((member) => !barred.has(member)) }),
    };
  }

  const starts = operations.flatMap(({ groups, field }) => [
    ...groups.flatMap(({ args = {} }) => Object.values(args).flatMap(namesUsedBy)),
    ...namesUsedBy(field),
  ]);
  const kept = [...reachedFrom(types, starts, (name) => barred.has(name))].flatMap((name) => {
    const type = own(types, name);
    return type ? [[name, prune(name, type)]] : [];
  });
  if (leadingBack.length > 0) {
    const others =
      leadingBack.length > NAMED_IN_NOTE ? ` and ${leadingBack.length - NAMED_IN_NOTE} more` : '';
    notes.add(
      `Fields that lead to other operations cannot be selected: ${leadingBack.slice(0, NAMED_IN_NOTE).join(', ')}${others}.`,
    );
  }
  return Object.fromEntries(kept);
}

function withLessProse({ description, args, ...field }: Field): Field {
  return {
    ...field,
    ...(description && { description: shorten(description, RESULT_DESCRIPTION_LENGTH) }),
    ...(args && { args: mapValues(args, ({ description: _said, ...argument }) => argument) }),
  };
}
