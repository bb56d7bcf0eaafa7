import {
  isConnection,
  isLeaf,
  isRequired,
  itemOf,
  listFields,
  type NamedField,
  nameIn,
  type Types,
  typeOf,
} from '../compiled.ts';
import { type SelectedField, type Selection, TYPENAME } from './document.ts';

const MAX_FIELDS = 150;
/** Looking at a field counts as this much of selecting one, so that a search which finds none ends too. */
const COST_OF_LOOKING = 1 / 500;
/** The most scalars of a related object that has no id, such as an amount of money, for it to be selected whole. */
const SMALL_OBJECT = 8;
const LABEL = /^(id|name|title|login|identifier|number|key|slug|message)$/;
/** When a type has too many scalars, these come after its labels and before the rest. */
const COMMON = /^(url|state|status|description|body|email|success|created_?at|updated_?at)$/i;
/** With a credential, an agent could go around the gate. A token that only names a page is not one. */
const SECRET =
  /(password|secret|(api|access|private|secret|signing)_?key|(?<!(page|next|sync|continuation)_?)token)$/i;
const PAGE_ARGUMENT = /^(first|last)$/;

/** The field in which a mutation's payload says what was wrong with its input. */
export const USER_ERRORS = /^(\w*user_?)?errors?$/i;

interface Extent {
  /** Of one object. */
  scalars: number;
  /** How many objects that have no id are passed through, such as a connection and its edges. */
  wrappers: number;
  hasRelated: boolean;
  /** The most members that an interface or a union may have, for each to get a fragment. */
  fragments: number;
}

/** From the most to the least. The first whose selection stays within MAX_FIELDS is used. */
const EXTENTS: Extent[] = [
  { scalars: 80, wrappers: 3, hasRelated: true, fragments: 12 },
  { scalars: 80, wrappers: 2, hasRelated: false, fragments: 12 },
  { scalars: 30, wrappers: 2, hasRelated: false, fragments: 12 },
  { scalars: 10, wrappers: 2, hasRelated: false, fragments: 12 },
  { scalars: 4, wrappers: 2, hasRelated: false, fragments: 30 },
  { scalars: 10, wrappers: 2, hasRelated: false, fragments: 0 },
  { scalars: 10, wrappers: 1, hasRelated: false, fragments: 0 },
  { scalars: 80, wrappers: 0, hasRelated: false, fragments: 0 },
];

/** What a tool returns if its caller chooses no fields. Undefined for a scalar. */
export function defaultSelection(types: Types, type: string, withSecrets = false): Selection | undefined {
  if (isLeaf(types, type)) return undefined;
  const selections = EXTENTS.values().map((extent) =>
    selectionWithin(types, nameIn(type), extent, withSecrets),
  );
  return selections.find((selection) => selection?.length) ?? [TYPENAME];
}

/** Undefined if it takes too many fields. */
function selectionWithin(
  types: Types,
  root: string,
  extent: Extent,
  withSecrets: boolean,
): Selection | undefined {
  let left = MAX_FIELDS;

  /** `wrappers` is below zero for a related object, of which only a label is wanted. */
  function select(name: string, wrappers: number, inherited: Set<string> = new Set()): Selection {
    if (left < 0) return [];
    const type = typeOf(types, name);
    const all = listFields(type.fields).filter(
      (field) => isPlain(field) && (withSecrets || !isSecret(field)),
    );
    const isWrapper = wrappers > 0 && !all.some((field) => field.name === 'id');
    const hasNodes = isConnection(type) && all.some((field) => field.name === 'nodes');
    const offered = all.filter(
      (field) => !inherited.has(field.name) && !(hasNodes && field.name === 'edges'),
    );
    const leaves = offered.filter((field) => isLeaf(types, field.type));
    const scalars = (wrappers < 0 ? labelsAmong(leaves, all) : bestOf(leaves, extent.scalars)).map(
      (field) => ({ field }),
    );
    left -= scalars.length + COST_OF_LOOKING * Object.keys(type.fields ?? {}).length;

    const objects = offered.flatMap((field): SelectedField | [] => {
      if (wrappers < 0 || isLeaf(types, field.type)) return [];
      const isWhole = isWrapper || (name === root && USER_ERRORS.test(field.name));
      if (!isWhole && (!extent.hasRelated || itemOf(field.type) || isConnection(typeOf(types, field.type))))
        return [];
      const selection = select(nameIn(field.type), isWhole ? wrappers - 1 : -1);
      left -= Math.sign(selection.length);
      return selection.length > 0 ? { field, selection } : [];
    });
    const own = [...scalars, ...objects];
    if (!type.members) return own;

    left--;
    const hasFragments = type.members.length <= extent.fragments && (wrappers >= 0 || own.length === 0);
    const shared = new Set(Object.keys(type.fields ?? {}));
    const fragments = (hasFragments ? type.members : [])
      .map((on) => ({ on, selection: select(on, wrappers, shared) }))
      .filter(({ selection }) => selection.length > 0);
    return [TYPENAME, ...own, ...withoutConflicts(fragments)];
  }

  const selection = select(root, extent.wrappers);
  return left < 0 ? undefined : selection;
}

/** A page of a nested list is not plain: many servers want its size, and charge for it. */
function isPlain({ args = {}, isDeprecated }: NamedField): boolean {
  const needsArgument = Object.entries(args).some(
    ([name, each]) => isRequired(each) || PAGE_ARGUMENT.test(name),
  );
  return !isDeprecated && !needsArgument;
}

function isSecret({ name, type }: NamedField): boolean {
  return SECRET.test(name) && nameIn(type) !== 'Boolean';
}

function labelsAmong(scalars: NamedField[], all: NamedField[]): NamedField[] {
  const isSmall = all.length <= SMALL_OBJECT && !all.some(({ name, type }) => name === 'id' || itemOf(type));
  return isSmall ? scalars : scalars.filter(({ name }) => LABEL.test(name));
}

function bestOf(scalars: NamedField[], count: number): NamedField[] {
  const rank = ({ name }: NamedField): number =>
    [name === 'id', LABEL.test(name), COMMON.test(name), true].indexOf(true);
  return scalars.toSorted((a, b) => rank(a) - rank(b)).slice(0, count);
}

/** GraphQL refuses one name with two shapes, even in fragments that exclude each other. The later one gets an alias. */
function withoutConflicts(fragments: { on: string; selection: Selection }[]): Selection {
  const shapes = new Map<string, string>();
  return fragments.map(({ on, selection }) => ({
    on,
    selection: selection.map((part) => {
      if ('on' in part) return part;
      const [{ name }, shape] = [part.field, shapeOf(part)];
      if (!shapes.has(name)) shapes.set(name, shape);
      return shapes.get(name) === shape ? part : { ...part, alias: `${name}_${on}` };
    }),
  }));
}

function shapeOf(part: Selection[number]): string {
  const head = 'on' in part ? part.on : `${part.alias} ${part.field.name} ${part.field.type}`;
  return `${head}{${part.selection?.map(shapeOf)}}`;
}
