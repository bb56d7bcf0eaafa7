import {
  type ConstDirectiveNode,
  type DocumentNode,
  type FieldDefinitionNode,
  type InputValueDefinitionNode,
  isTypeDefinitionNode,
  isTypeExtensionNode,
  type TypeDefinitionNode,
  type TypeExtensionNode,
  type TypeNode,
} from 'graphql';
import { own } from '../../openapi/json.ts';
import { plainLineOf, shorten } from '../../openapi/prose.ts';
import { invalidDescription } from '../../openapi/read.ts';
import { type Field, type Fields, type NamedType, nameIn, SCALARS, type Types } from '../compiled.ts';
import { jsonOf } from '../literal.ts';

export const DESCRIPTION_LENGTH = 400;
/** AWS AppSync's schemas use these scalars without declaring them. */
const APPSYNC_SCALAR = /^AWS(Date|Time|DateTime|Timestamp|Email|JSON|Phone|URL|IPAddress)$/;
const KINDS: Record<string, NamedType['kind']> = {
  Scalar: 'scalar',
  Enum: 'enum',
  InputObject: 'input',
  Object: 'object',
  Interface: 'interface',
  Union: 'union',
};

type TypePart = TypeDefinitionNode | TypeExtensionNode;
type FieldNode = FieldDefinitionNode | InputValueDefinitionNode;

export type Roots = Record<'query' | 'mutation' | 'subscription', string | undefined>;

/** Every type of the document. The parts of one type add up, with or without `extend`, as in a schema of several files. */
export function typesIn({ definitions }: DocumentNode, notes: Set<string>): Types {
  const parts = definitions
    .filter((node) => isTypeDefinitionNode(node) || isTypeExtensionNode(node))
    .filter(({ name }) => !own(SCALARS, name.value) && !isReserved(name.value));
  const types: Types = Object.fromEntries(
    Array.from(
      Map.groupBy(parts, ({ name }) => name.value),
      ([name, all]) => [name, typeFrom(name, all, notes)],
    ),
  );
  for (const part of parts) {
    if (!('interfaces' in part) || kindOf(part) !== 'object') continue;
    for (const { name } of part.interfaces ?? []) own(types, name.value)?.members?.push(part.name.value);
  }
  return types;
}

export function rootsIn({ definitions }: DocumentNode, types: Types): Roots {
  const declared = definitions.flatMap((node) =>
    'operationTypes' in node ? (node.operationTypes ?? []) : [],
  );
  const hasDefaults = !definitions.some(({ kind }) => kind === 'SchemaDefinition');
  const rootOf = (kind: string, byDefault: string): string | undefined =>
    declared.find(({ operation }) => operation === kind)?.type.name.value ??
    (hasDefaults && own(types, byDefault) ? byDefault : undefined);
  return {
    query: rootOf('query', 'Query'),
    mutation: rootOf('mutation', 'Mutation'),
    subscription: rootOf('subscription', 'Subscription'),
  };
}

/** The names of the types that `starts` lead to, without passing through one that `isBarred`. Throws if one is not defined. */
export function reachedFrom(
  types: Types,
  starts: string[],
  isBarred: (name: string) => boolean,
): Set<string> {
  const reached = new Set(starts.filter((name) => !isBarred(name)));
  for (const name of reached) {
    if (own(SCALARS, name) || APPSYNC_SCALAR.test(name)) continue;
    const type = own(types, name);
    if (!type) {
      throw invalidDescription(
        `The schema uses the type ${name.slice(0, 200)} and does not define it. If the schema is in several files, import a folder or an archive with all of them.`,
      );
    }
    const members = type.kind === 'enum' ? [] : (type.members ?? []);
    for (const next of [...members, ...Object.values(type.fields ?? {}).flatMap(namesUsedBy)])
      if (!isBarred(next)) reached.add(next);
  }
  return reached;
}

export function namesUsedBy({ type, args = {} }: Field): string[] {
  return [nameIn(type), ...Object.values(args).flatMap(namesUsedBy)];
}

function isReserved(name: string): boolean {
  return name.startsWith('__');
}

function kindOf({ kind }: TypePart): NamedType['kind'] {
  return KINDS[kind.replace(/Type.*/, '')] ?? 'scalar';
}

function typeFrom(name: string, parts: TypePart[], notes: Set<string>): NamedType {
  const [kind = 'scalar', another] = new Set(parts.map(kindOf));
  if (another)
    throw invalidDescription(`The schema defines ${name} as both ${kind} and ${another}. Keep one.`);
  const said = parts.map((part) => ('description' in part ? part.description?.value : '')).find(Boolean);
  const description = plainLineOf(said, DESCRIPTION_LENGTH);
  const fields = fieldsFrom(
    name,
    parts.flatMap((part): readonly FieldNode[] => ('fields' in part && part.fields) || []),
    notes,
  );
  switch (kind) {
    case 'scalar':
      return { kind, description };
    case 'enum': {
      const values = parts.flatMap((part) => ('values' in part && part.values) || []);
      const meanings = values.map(
        (value) => descriptionOf(value) && `${value.name.value}: ${descriptionOf(value)}`,
      );
      return {
        kind,
        description: shorten(meanings.filter(Boolean).join(' ') || description, DESCRIPTION_LENGTH),
        members: [...new Set(values.map((value) => value.name.value))],
      };
    }
    case 'input': {
      const isOneOf = parts.some((part) => directiveOf(part, 'oneOf'));
      return { kind, description, fields, ...(isOneOf && { isOneOf }) };
    }
    case 'object':
      return { kind, fields };
    default: {
      const members = parts.flatMap((part) => ('types' in part && part.types) || []);
      return { kind, fields, members: members.map((member) => member.name.value) };
    }
  }
}

function fieldsFrom(owner: string, nodes: readonly FieldNode[], notes: Set<string>): Fields {
  const fields: Fields = {};
  for (const node of nodes.filter(({ name }) => !isReserved(name.value))) {
    const name = node.name.value;
    const description = descriptionOf(node);
    const args = ('arguments' in node && node.arguments) || [];
    const earlier = own(fields, name);
    const field: Field = {
      type: textOf(node.type),
      ...(description && { description }),
      ...(args.length > 0 && { args: fieldsFrom(`${owner}.${name}`, args, notes) }),
      ...('defaultValue' in node && node.defaultValue && { default: jsonOf(node.defaultValue) }),
      ...(directiveOf(node, 'deprecated') && { isDeprecated: true }),
    };
    if (earlier && shapeOf(earlier) !== shapeOf(field))
      notes.add(`${owner}.${name} is defined in two ways. The later one is used.`);
    fields[name] = field;
  }
  return fields;
}

function shapeOf({ type, args = {} }: Field): string {
  return `${type}(${Object.entries(args).map(([name, argument]) => name + argument.type)})`;
}

function textOf(type: TypeNode): string {
  if (type.kind === 'NamedType') return type.name.value;
  return type.kind === 'ListType' ? `[${textOf(type.type)}]` : `${textOf(type.type)}!`;
}

type Described = Pick<FieldNode, 'description' | 'directives'>;

function descriptionOf(node: Described): string {
  const deprecation = directiveOf(node, 'deprecated');
  const reason = deprecation?.arguments?.map(({ value }) => plainLineOf(jsonOf(value), 150))[0];
  const warning = deprecation ? ` Deprecated${reason ? `: ${reason}` : '.'}` : '';
  return (plainLineOf(node.description?.value, DESCRIPTION_LENGTH - warning.length) + warning).trim();
}

function directiveOf(
  { directives }: Pick<Described, 'directives'>,
  name: string,
): ConstDirectiveNode | undefined {
  return directives?.find((directive) => directive.name.value === name);
}
