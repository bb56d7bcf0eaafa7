import { isContainer, isJsonObject, type JsonObject } from '../../../base/json.ts';
import { asList, asObject, asText, own } from '../json.ts';
import { quoted } from './notes.ts';

const MAX_HOPS = 16;

/** The field under which a bundled document lists its other files. */
export const BUNDLED_FILES = 'x-tollgate-files';

export interface BundledFile {
  name: string;
  content?: unknown;
  /** Why it has no content. It goes on from the file's name. */
  problem?: string | undefined;
}

/** An operation that cannot become a tool. The message is the reason in the report. */
export class Skip extends Error {}

/** Every object within `value` that has a `$ref`, once each. */
export function referencesIn(value: unknown): { $ref: string }[] {
  const found = new Set<{ $ref: string }>();
  function visit(part: unknown): void {
    if (!isContainer(part)) return;
    if (isReference(part)) found.add(part);
    for (const inner of Object.values(part)) visit(inner);
  }
  visit(value);
  return [...found];
}

function isReference(value: unknown): value is JsonObject & { $ref: string } {
  return isJsonObject(value) && typeof value.$ref === 'string';
}

/** What a `$ref` points to, by way of any other `$ref` on its path. One that leaves the document finds nothing. */
export function targetOfRef(document: JsonObject, reference: string): unknown {
  let hops = 0;
  function follow(pointer: string): unknown {
    if (!pointer.startsWith('#/') || hops++ > MAX_HOPS) return undefined;
    return pointer.slice(2).split('/').reduce(step, document);
  }
  function step(node: unknown, part: string): unknown {
    const name = decodePercents(part).replaceAll('~1', '/').replaceAll('~0', '~');
    const inner = isContainer(node) ? own(node, name) : undefined;
    return inner === undefined && isReference(node) ? step(follow(node.$ref), part) : inner;
  }
  return follow(reference);
}

/** Undefined unless the `$ref` points to something that can be a schema. */
export function schemaOfRef(document: JsonObject, reference: string): unknown {
  const target = targetOfRef(document, reference);
  return isJsonObject(target) || typeof target === 'boolean' ? target : undefined;
}

/** `value`, and then each object that its `$ref` leads to. Throws a Skip. */
function chainOf(document: JsonObject, value: unknown): JsonObject[] {
  const chain = [asObject(value)];
  for (let node = value; isReference(node); ) {
    const target = targetOfRef(document, node.$ref);
    if (!isJsonObject(target) || chain.length > MAX_HOPS) throw new Skip(describeBroken(document, node.$ref));
    chain.push(target);
    node = target;
  }
  return chain;
}

/** A parameter, body or reply, wherever it is defined. Throws a Skip. */
export function resolve(document: JsonObject, value: unknown): JsonObject {
  return chainOf(document, value).at(-1) ?? {};
}

/** Like `resolve`, for a path item, an operation or a table, where the fields beside a `$ref` count too. */
export function withSiblings(document: JsonObject, value: unknown): JsonObject {
  if (!isReference(value)) return asObject(value);
  const fields = chainOf(document, value).reverse().flatMap(Object.entries);
  return Object.fromEntries(fields.filter(([name]) => name !== '$ref'));
}

/** A list of parameters, which some authors share whole through a `$ref`. Throws a Skip. */
export function resolveList(document: JsonObject, value: unknown): unknown[] {
  if (!isReference(value)) return asList(value).flat();
  const target = targetOfRef(document, value.$ref);
  if (!Array.isArray(target)) throw new Skip(describeBroken(document, value.$ref));
  return target;
}

/** Like `resolve`, but a broken `$ref` gives an empty object. For a part that a tool can do without. */
export function resolveIfAble(
  document: JsonObject,
  value: unknown,
  onBroken?: (reason: string) => void,
): JsonObject {
  try {
    return resolve(document, value);
  } catch (error) {
    if (!(error instanceof Skip)) throw error;
    onBroken?.(error.message);
    return {};
  }
}

/** Why a `$ref` cannot be followed, and what to do about it. */
export function describeBroken(document: JsonObject, reference: string): string {
  const [, index, pointer] = RegExp(`^#/${BUNDLED_FILES}/(\\d+)/content(.*)`).exec(reference) ?? [];
  const file = asObject(asList(document[BUNDLED_FILES])[Number(index)]);
  if (file.problem)
    return `The file ${quoted(asText(file.name))}, which a $ref names, ${asText(file.problem)}`;
  if (!reference.startsWith('#'))
    return `The $ref ${quoted(reference)} points outside the description, and is never fetched. Copy its target in.`;
  const written = file.name ? asText(file.name) + (pointer && `#${pointer}`) : reference;
  return `The $ref ${quoted(written)} leads to no definition. Correct it, or add the definition.`;
}

export function decodePercents(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
