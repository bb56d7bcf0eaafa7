import type { Report } from '../../openapi/compiled.ts';
import { listFields, type NamedField, nameIn, type Operation, type Types, typeOf } from '../compiled.ts';
import { groupsMutations, groupsQueries, isAlwaysAGroup } from './groups.ts';
import { type Roots, reachedFrom } from './types.ts';
import { requiresFile, withoutFiles } from './uploads.ts';

const MAX_GROUP_DEPTH = 4;

export interface Found {
  operations: Operation[];
  skipped: Report['skipped'];
  /** The types whose fields are operations: the roots, and the groups of mutations. No selection may enter one. */
  barred: Set<string>;
}

export function pathOf({ groups, field }: Pick<Operation, 'groups' | 'field'>): string {
  return [...groups, field].map(({ name }) => name).join('.');
}

/** An operation for each field of the roots, and of the groups below them. */
export function operationsIn(types: Types, roots: Roots, notes: Set<string>): Found {
  const rootNames = Object.values(roots).filter((name) => name !== undefined);
  const barred = new Set([...rootNames, ...Object.keys(types).filter((name) => isAlwaysAGroup(types, name))]);
  const skipped: Report['skipped'] = [];
  const fieldsOf = (type: string | undefined): NamedField[] => listFields(typeOf(types, type ?? '').fields);
  const readable = reachedFrom(
    types,
    roots.query ? [roots.query] : [],
    (name) => name !== roots.query && barred.has(name),
  );

  function skip(operation: Operation, reason: string): [] {
    skipped.push({ operation: `${operation.kind} ${pathOf(operation)}`, reason });
    return [];
  }

  function expand(given: Operation): Operation[] {
    const {
      kind,
      groups,
      field: { args },
    } = given;
    const [path, type] = [pathOf(given), nameIn(given.field.type)];
    if (requiresFile(types, args)) return skip(given, 'It needs a file, which cannot be sent.');
    if (rootNames.includes(type) || groups.some((group) => nameIn(group.type) === type))
      return skip(given, `It only leads back to ${type}.`);

    const field = { ...given.field, ...(args && { args: withoutFiles(types, path, args, notes) }) };
    const isGroup = kind === 'query' ? groupsQueries(types, field) : groupsMutations(types, field, readable);
    if (!isGroup) return [{ kind, groups, field }];
    if (kind === 'mutation') barred.add(type);
    if (groups.length === MAX_GROUP_DEPTH)
      return skip(given, `Its groups nest more than ${MAX_GROUP_DEPTH} deep.`);
    notes.add(`The ${kind} ${path} was taken as a group, so each of its fields is a tool.`);
    return fieldsOf(type).flatMap((member) => expand({ kind, groups: [...groups, field], field: member }));
  }

  const operations = (['query', 'mutation'] as const)
    .flatMap((kind) => fieldsOf(roots[kind]).flatMap((field) => expand({ kind, groups: [], field })))
    .flatMap((operation) => {
      const { kind, groups, field } = operation;
      const entered = [...(kind === 'query' ? groups : []), field].map(({ type }) => nameIn(type));
      const group = entered.find((type) => barred.has(type));
      return group ? skip(operation, `It leads to the mutations of ${group}.`) : operation;
    });
  for (const { name } of fieldsOf(roots.subscription))
    skipped.push({ operation: `subscription ${name}`, reason: 'A tool cannot wait for events.' });
  return { operations, skipped, barred };
}
