import { sizeOf } from '../../../base/fit.ts';
import type { JsonSchema } from '../../toolkit/schema.ts';
import type { Schema } from '../compiled.ts';
import { asList } from '../json.ts';
import { shorten } from '../prose.ts';
import { allowedTypesOf, flatten } from './flatten.ts';

/** Lists and unions add no depth, so they have a bound of their own. */
const MAX_NESTING = 24;
const CHARACTERS_PER_SCHEMA = 20;
/** Regular expressions that only some languages have, for which a model API would refuse the whole tool. */
const UNPORTABLE_PATTERN = /\(\?[^:]|\\[pPuk1-9]/;

/** `shown` is for models, `checked` for the validator, and `result` describes a reply but requires nothing of it. */
export type Purpose = 'shown' | 'checked' | 'result';

export interface Detail {
  /** How many levels of fields are written out. Below them, an object is only an object. */
  depth: number;
  /** The length of the outermost description. Nested descriptions get half. */
  descriptionLength: number;
  hasKeywords: boolean;
}

export interface Expansion {
  json: JsonSchema;
  size: number;
  /** More depth would add nothing. */
  isWhole: boolean;
}

/** Writes a schema out as JSON Schema with no `$ref`. Undefined if it would pass `room` characters. */
export function expand(
  root: Schema,
  definitions: Schema[],
  purpose: Purpose,
  detail: Detail,
  room: number,
): Expansion | undefined {
  let left = room / CHARACTERS_PER_SCHEMA;
  let isWhole = true;
  /** The schemas that are being written, from the outermost in. */
  const open: { identity: unknown; depth: number }[] = [];

  function write(source: Schema, depth: number): JsonSchema {
    if (--left < 0 || open.length > MAX_NESTING) return {};
    const schema = flatten(source, definitions);
    const json = outline(schema, purpose, detail, open.length === 0);
    left -= (asList(json.enum).length + (schema.required?.length ?? 0)) / CHARACTERS_PER_SCHEMA;
    if (allowedTypesOf(schema).includes('array')) json.items = {};
    // A schema that contains itself is shown once, and checked once at each depth.
    const identity = schema.properties ?? schema.anyOf ?? schema.items ?? schema;
    if (
      open.some((outer) => outer.identity === identity && (purpose !== 'checked' || outer.depth === depth))
    ) {
      return json;
    }

    open.push({ identity, depth });
    if (schema.items) json.items = write(schema.items, depth);
    if (schema.anyOf) addBranches(json, schema, depth);
    if (schema.properties || schema.required || schema.additionalProperties !== undefined) {
      if (depth > 0) addFields(json, schema, depth);
      else isWhole = false;
    }
    open.pop();
    return json;
  }

  function addBranches(json: JsonSchema, schema: Schema, depth: number): void {
    const branches = (schema.anyOf ?? []).map((branch) => (left < 0 ? {} : write(branch, depth)));
    const distinct = [...new Map(branches.map((branch) => [JSON.stringify(branch), branch])).values()];
    // Without their fields the branches would overlap.
    const keyword = schema.isExclusive && purpose === 'checked' && depth > 0 ? 'oneOf' : 'anyOf';
    json[keyword] = schema.nullable ? [...distinct, { type: 'null' }] : distinct;
  }

  function addFields(json: JsonSchema, schema: Schema, depth: number): void {
    const all = Object.entries(schema.properties ?? {});
    left -= all.length / 4;
    if (left < 0) return;
    const unwritable = new Set(
      purpose === 'result'
        ? []
        : all.filter(([, field]) => flatten(field, definitions).readOnly).map(([name]) => name),
    );
    const fields = all.map(
      ([name, field]) => [name, unwritable.has(name) ? {} : write(field, depth - 1)] as const,
    );
    // An object that was read may be sent back whole, so its read-only fields are hidden but not refused.
    const listed = purpose === 'shown' ? fields.filter(([name]) => !unwritable.has(name)) : fields;
    if (listed.length > 0) json.properties = Object.fromEntries(listed);

    const others = schema.additionalProperties;
    // A closed object that requires a field which it does not list could never be sent.
    const canBeGiven = (name: string): boolean =>
      !unwritable.has(name) && (others !== false || Object.hasOwn(schema.properties ?? {}, name));
    const required = [...new Set(schema.required)].filter(canBeGiven);
    if (required.length > 0 && purpose !== 'result') json.required = required;
    if (others) json.additionalProperties = write(others, depth - 1);
    else if (others === false && purpose !== 'result' && !schema.anyOf) json.additionalProperties = false;
  }

  const json = write(root, detail.depth);
  const size = left < 0 ? Number.POSITIVE_INFINITY : sizeOf(json);
  return size > room ? undefined : { json, size, isWhole };
}

/** A schema's type, description and plain keywords. */
function outline(schema: Schema, purpose: Purpose, detail: Detail, isOutermost: boolean): JsonSchema {
  const json: JsonSchema = {};
  const types = allowedTypesOf(schema);
  const allowed = schema.nullable && types.length > 0 ? [...types, 'null'] : types;
  if (allowed.length > 0) json.type = allowed.length === 1 ? allowed[0] : allowed;
  const length = isOutermost ? detail.descriptionLength : detail.descriptionLength / 2;
  if (schema.description && length > 0) json.description = shorten(schema.description, length);
  if (!schema.plain || !detail.hasKeywords || purpose === 'result') return json;

  const { enum: choices, pattern, format, default: byDefault, ...bounds } = schema.plain;
  if (Array.isArray(choices)) json.enum = schema.nullable ? [...choices, null] : choices;
  if (pattern && (purpose === 'checked' || !UNPORTABLE_PATTERN.test(String(pattern)))) json.pattern = pattern;
  if (purpose === 'shown' && format && types.includes('string')) json.format = format;
  if (purpose === 'shown' && byDefault !== undefined) json.default = byDefault;
  return Object.assign(json, bounds);
}
