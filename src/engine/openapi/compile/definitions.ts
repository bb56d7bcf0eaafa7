import { isJsonObject, type JsonObject } from '../../../base/json.ts';
import { MAX_FIELDS, type Schema } from '../compiled.ts';
import { asList, asObject, asText } from '../json.ts';
import { plainLineOf } from '../prose.ts';
import { plainKeywords } from './keywords.ts';
import { Notes } from './notes.ts';
import { describeBroken, resolveIfAble, Skip, schemaOfRef, withSiblings } from './references.ts';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'];
const DESCRIPTION_LENGTH = 400;
const MAX_NAME_LENGTH = 200;
const ANY_VALUE = 'Until then, any value is accepted in its place.';

/** The schemas that a toolkit's operations use. Each is kept once, however often and circularly it is named. */
export class Definitions {
  readonly notes = new Notes();
  readonly #document: JsonObject;
  readonly #indexes = new Map<unknown, number>();
  readonly #sources: { schema: unknown; description: unknown }[] = [];

  constructor(document: JsonObject) {
    this.#document = document;
  }

  /** Refers to `schema`, which `owner` holds: a parameter, a media type or the schema itself. */
  add(owner: unknown, schema: unknown, description?: unknown): Schema {
    const ref = this.#indexes.get(owner) ?? this.#sources.push({ schema, description }) - 1;
    this.#indexes.set(owner, ref);
    return { ref };
  }

  /** Converts every added schema. Those that they refer to join the list during the loop, so a cycle cannot recurse. */
  finish(): Schema[] {
    const definitions: Schema[] = [];
    for (const { schema, description } of this.#sources) definitions.push(this.#convert(schema, description));
    return definitions;
  }

  #convert(value: unknown, ownersDescription?: unknown): Schema {
    const source = asObject(value);
    const schema: Schema = typeof source.$ref === 'string' ? this.#follow(source.$ref) : {};
    const named = [source.type].flat();
    const types = TYPES.filter(
      (type) => named.includes(type) || (type === 'string' && named.includes('file')),
    );
    if (types.length > 0) schema.types = types;
    if (source.nullable === true || source['x-nullable'] === true || named.includes('null')) {
      schema.nullable = true;
    }
    if (source.readOnly === true) schema.readOnly = true;
    const description = plainLineOf(ownersDescription || source.description, DESCRIPTION_LENGTH);
    if (description) schema.description = description;
    const plain = plainKeywords(source, types);
    if (plain) schema.plain = plain;
    if (isJsonObject(source.items)) schema.items = this.#convert(source.items);
    this.#addFields(source, schema);
    this.#addBranches(source, schema);
    return schema;
  }

  #follow(reference: string): Schema {
    const target = schemaOfRef(this.#document, reference);
    if (target !== undefined) return this.add(target, target);
    this.notes.add(`${describeBroken(this.#document, reference)} ${ANY_VALUE}`);
    return {};
  }

  /** Undefined if the table of fields is itself a `$ref` that cannot be followed. */
  #fieldsOf({ properties }: JsonObject): JsonObject | undefined {
    try {
      return withSiblings(this.#document, properties);
    } catch (error) {
      if (!(error instanceof Skip)) throw error;
      this.notes.add(`${error.message} ${ANY_VALUE}`);
      return undefined;
    }
  }

  #addFields(source: JsonObject, schema: Schema): void {
    const isName = (name: unknown): name is string =>
      typeof name === 'string' && name.length <= MAX_NAME_LENGTH;
    const table = this.#fieldsOf(source);
    const all = Object.entries(table ?? {});
    const fields = all.filter(([name]) => isName(name)).slice(0, MAX_FIELDS);
    if (isJsonObject(source.properties)) {
      schema.properties = Object.fromEntries(fields.map(([name, field]) => [name, this.#convert(field)]));
    }
    const required = asList(source.required).filter(isName).slice(0, MAX_FIELDS);
    if (required.length > 0) schema.required = required;

    // Subtypes and patterned names bring fields that are not listed here.
    const isOpen =
      !table ||
      fields.length < all.length ||
      source.patternProperties ||
      (source.discriminator && !source.oneOf && !source.anyOf);
    const others = isOpen ? true : source.additionalProperties;
    if (others !== undefined) schema.additionalProperties = others !== false && this.#convert(others);
  }

  #addBranches(source: JsonObject, schema: Schema): void {
    const parts = asList(source.allOf);
    if (parts.length > 0) schema.allOf = parts.map((part) => this.#convert(part));

    const all = asList(source.oneOf ?? source.anyOf);
    const branches = all.filter((branch) => asObject(branch).type !== 'null');
    if (branches.length < all.length) schema.nullable = true;
    if (branches.length === 0) return;
    schema.anyOf = branches.map((branch) => this.#convert(branch));
    if (source.oneOf && this.#areDistinct(branches)) schema.isExclusive = true;
  }

  /**
   * Many `oneOf` lists have overlapping branches, and would refuse every value. So one is enforced only if each branch
   * requires a field that no other branch requires.
   */
  #areDistinct(branches: unknown[]): boolean {
    const required = branches.map((branch) =>
      asList(resolveIfAble(this.#document, branch).required).map(asText),
    );
    const branchesByField = Map.groupBy(required.flat(), (name) => name);
    return required.every((names) => names.some((name) => branchesByField.get(name)?.length === 1));
  }
}
