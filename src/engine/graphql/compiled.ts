// What the GraphQL compiler makes. All of it is JSON, and running a tool needs no more.
import { own } from '../openapi/json.ts';

/** An argument, or a field of an object or of an input. */
export interface Field {
  /** As GraphQL writes it, such as `[Issue!]!`. */
  type: string;
  description?: string;
  args?: Fields;
  default?: unknown;
  isDeprecated?: true;
}

export type Fields = Record<string, Field>;

export interface NamedType {
  kind: 'scalar' | 'enum' | 'input' | 'object' | 'interface' | 'union';
  /** Kept only for what a caller can send. */
  description?: string;
  fields?: Fields;
  /** The values of an enum, or the object types that an interface or a union stands for. */
  members?: string[];
  isOneOf?: true;
}

/** By name. GraphQL's own scalars are not listed. */
export type Types = Record<string, NamedType>;

export type NamedField = Field & { name: string };

export interface Operation {
  kind: 'query' | 'mutation';
  /** The fields that only group this one, from the root down. */
  groups: NamedField[];
  field: NamedField;
}

export interface Details {
  /** By tool slug. */
  operations: Record<string, Operation>;
  types: Types;
}

/** The JSON types of GraphQL's own scalars. */
export const SCALARS: Record<string, string> = {
  String: 'string',
  ID: 'string',
  Int: 'integer',
  Float: 'number',
  Boolean: 'boolean',
};

/** `[Issue!]!` gives Issue. */
export function nameIn(type: string): string {
  return type.replace(/[[\]!]/g, '');
}

/** The type of a list's items. Undefined if it is not a list. */
export function itemOf(type: string): string | undefined {
  return /^\[(.*)\]!?$/.exec(type)?.[1];
}

export function typeOf(types: Types, type: string): NamedType {
  return own(types, nameIn(type)) ?? { kind: 'scalar' };
}

/** A scalar or an enum, which has no fields to select. */
export function isLeaf(types: Types, type: string): boolean {
  return ['scalar', 'enum'].includes(typeOf(types, type).kind);
}

/** A page of a list, in Relay's form. */
export function isConnection({ fields = {} }: NamedType): boolean {
  return 'pageInfo' in fields && ('nodes' in fields || 'edges' in fields);
}

export function isRequired(argument: Field): boolean {
  return argument.type.endsWith('!') && argument.default === undefined;
}

export function listFields(fields: Fields = {}): NamedField[] {
  return Object.entries(fields).map(([name, field]) => ({ name, ...field }));
}
