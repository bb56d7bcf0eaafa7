import type { JsonObject } from '../../../base/json.ts';
import { isContainer } from '../../../base/json.ts';
import { asObject, own } from '../json.ts';

const MAX_HOPS = 16;

/** An operation that cannot become a tool. The message is the reason in the report. */
export class Skip extends Error {}

/** What a `$ref` points to. One that leaves the document finds nothing: no file is read and no URL fetched. */
export function targetOfRef(document: JsonObject, reference: string): unknown {
  if (!reference.startsWith('#/')) return undefined;
  const unescaped = (part: string): string =>
    decodePercents(part).replaceAll('~1', '/').replaceAll('~0', '~');
  return reference
    .slice(2)
    .split('/')
    .reduce<unknown>((node, part) => (isContainer(node) ? own(node, unescaped(part)) : undefined), document);
}

/** A parameter, body, reply or path item, wherever it is defined. */
export function resolve(document: JsonObject, value: unknown): JsonObject {
  let node = asObject(value);
  for (let hops = 0; typeof node.$ref === 'string'; hops++) {
    const target = targetOfRef(document, node.$ref);
    if (target === undefined || hops > MAX_HOPS) throw new Skip(describeBroken(node.$ref));
    node = asObject(target);
  }
  return node;
}

/** Like `resolve`, but a broken `$ref` gives an empty object. For a part that a tool can do without. */
export function resolveIfAble(document: JsonObject, value: unknown): JsonObject {
  try {
    return resolve(document, value);
  } catch (error) {
    if (error instanceof Skip) return {};
    throw error;
  }
}

export function describeBroken(reference: string): string {
  const quoted = `The $ref ${JSON.stringify(reference.slice(0, 200))}`;
  return reference.startsWith('#')
    ? `${quoted} leads to no definition.`
    : `${quoted} points outside the description and is never fetched. Bundle the description into one file.`;
}

function decodePercents(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
