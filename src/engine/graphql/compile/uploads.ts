// A file goes to a GraphQL server in a multipart request, which Tollgate does not send.
import { type Fields, isRequired, nameIn, type Types, typeOf } from '../compiled.ts';

const UPLOAD = /^(File)?Upload$|^File$/;

/** Whether every value of the type holds a file. */
function needsFile(types: Types, type: string, seen = new Set<string>()): boolean {
  const name = nameIn(type);
  if (seen.has(name)) return false;
  const { kind, fields = {} } = typeOf(types, name);
  if (kind === 'scalar') return UPLOAD.test(name);
  seen.add(name);
  return kind === 'input' && requiresFile(types, fields, seen);
}

export function requiresFile(types: Types, inputs: Fields = {}, seen = new Set<string>()): boolean {
  return Object.values(inputs).some((input) => isRequired(input) && needsFile(types, input.type, seen));
}

/** Leaves out the optional inputs that take a file, and notes each. */
export function withoutFiles(types: Types, owner: string, inputs: Fields, notes: Set<string>): Fields {
  return Object.fromEntries(
    Object.entries(inputs).filter(([name, input]) => {
      if (isRequired(input) || !needsFile(types, input.type)) return true;
      notes.add(`${owner}.${name} takes a file, which cannot be sent, so it is left out.`);
      return false;
    }),
  );
}
