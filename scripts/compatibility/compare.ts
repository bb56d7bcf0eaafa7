import type { Field, Surface } from './surface.ts';

type Place = Pick<Field, 'side' | 'path'>;

/** Each way in which a program that was written for `before` could fail with `after`. */
export function breaksBetween(before: Surface, after: Surface): string[] {
  return Array.from(before).flatMap(([name, old]) => {
    const fields = after.get(name);
    return fields ? breaksIn(old, fields).map((problem) => `${name}: ${problem}`) : `${name} is gone`;
  });
}

function breaksIn(before: Field[], after: Field[]): string[] {
  const changed = before.flatMap((old) => {
    const field = find(after, old);
    if (field)
      return (old.side === 'takes' ? stricter : looser)(old, field).map((how) => `${old.path} ${how}`);
    // What was inside a field that is gone needs no line of its own.
    const parent = parentOf(old);
    return !parent || find(after, parent) ? `${old.path} is gone` : [];
  });
  const demanded = after.filter((field) => {
    if (field.side !== 'takes' || !field.isRequired || find(before, field)) return false;
    // What a new, optional object requires is asked of no old program.
    const parent = parentOf(field);
    return !parent || find(before, parent)?.types.includes(field.path.endsWith('[]') ? 'array' : 'object');
  });
  return [...changed, ...demanded.map(({ path }) => `${path} is new and required`)];
}

function find(fields: Field[], { side, path }: Place): Field | undefined {
  return fields.find((field) => field.side === side && field.path === path);
}

function parentOf({ side, path }: Place): Place | undefined {
  const parent = /^(.+)(\.[^.]+|\[\])$/.exec(path)?.[1];
  return parent === undefined ? undefined : { side, path: parent };
}

function stricter(old: Field, field: Field): string[] {
  const refused = old.types.filter((type) => !covers(field.types, type));
  return [
    ...refused.map((type) => `no longer takes ${type}`),
    ...(field.isRequired && !old.isRequired ? ['is now required'] : []),
  ];
}

/** A reply may have a new value where it had others of that type, such as one more status. */
function looser(old: Field, field: Field): string[] {
  const strange = field.types.filter((type) => !covers(old.types.map(typeOfValue), type));
  return [
    ...strange.map((type) => `may now be ${type}`),
    ...(old.isRequired && !field.isRequired ? ['may now be left out'] : []),
  ];
}

function covers(types: string[], type: string): boolean {
  const general = typeOfValue(type);
  return ['any', type, general, general === 'integer' ? 'number' : general].some((one) =>
    types.includes(one),
  );
}

function typeOfValue(type: string): string {
  if (type.startsWith('"')) return 'string';
  if (type === 'true' || type === 'false') return 'boolean';
  if (/^-?\d/.test(type)) return Number.isInteger(Number(type)) ? 'integer' : 'number';
  return type;
}
