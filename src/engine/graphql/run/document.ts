// The only place where an operation is written. Its text holds names alone, and every value goes in a variable.
import type { JsonObject } from '../../../base/json.ts';
import { own } from '../../openapi/json.ts';
import type { NamedField, Operation } from '../compiled.ts';

export interface SelectedField {
  field: NamedField;
  alias?: string | undefined;
  /** Of its arguments, by name. */
  values?: JsonObject;
  selection?: Selection | undefined;
}

interface Fragment {
  on: string;
  selection: Selection;
}

export type Selection = (SelectedField | Fragment)[];

export const TYPENAME: SelectedField = { field: { name: '__typename', type: 'String!' } };

export function requestOf(
  kind: Operation['kind'],
  root: Selection,
): { query: string; variables: JsonObject } {
  // By name, type and value, since a field that is selected twice must be given the same variables.
  const variables = new Map<string, { name: string; type: string; value: unknown }>();
  const taken = new Set<string>();

  function variableFor(argument: string, type: string, value: unknown): string {
    const key = JSON.stringify([argument, type, value]);
    const known = variables.get(key);
    if (known) return known.name;
    let name = argument;
    while (taken.has(name)) name += `_${taken.size}`;
    taken.add(name);
    variables.set(key, { name, type, value });
    return name;
  }

  function write(selection: Selection): string {
    const parts = selection.map((part) => {
      if ('on' in part) return `... on ${part.on} ${write(part.selection)}`;
      const { field, alias, values = {} } = part;
      const args = Object.entries(values).map(
        ([name, value]) => `${name}: $${variableFor(name, own(field.args, name)?.type ?? '', value)}`,
      );
      const inner = part.selection ? ` ${write(part.selection)}` : '';
      return `${alias ? `${alias}: ` : ''}${field.name}${inBrackets(args)}${inner}`;
    });
    return `{ ${parts.join(' ')} }`;
  }

  const body = write(root);
  const all = [...variables.values()];
  return {
    query: `${kind}${inBrackets(all.map(({ name, type }) => `$${name}: ${type}`))} ${body}`,
    variables: Object.fromEntries(all.map(({ name, value }) => [name, value])),
  };
}

function inBrackets(parts: string[]): string {
  return parts.length > 0 ? `(${parts.join(', ')})` : '';
}
