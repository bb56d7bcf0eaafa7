// https://spec.openapis.org/oas/v3.1.0#style-examples
import { isContainer, isJsonObject } from '../../../base/json.ts';
import type { Encoding } from '../compiled.ts';
import { own } from '../json.ts';

export type Pair = [name: string, value: string];

const DELIMITERS: Record<string, string> = { spaceDelimited: ' ', pipeDelimited: '|', tabDelimited: '\t' };

export function valueAsText(value: unknown): string {
  if (value === null) return '';
  return isContainer(value) ? JSON.stringify(value) : String(value);
}

/** A value of a query or a form, before it is percent-encoded. */
export function pairsOf(name: string, value: unknown, { style, explode }: Encoding): Pair[] {
  if (style === 'json') return [[name, JSON.stringify(value)]];
  if (!isContainer(value)) return [[name, valueAsText(value)]];
  // OpenAPI says nothing of nested values. Brackets are what the frameworks that take them read.
  const isNested = Object.values(value).some((part) => isContainer(part));
  if (style === 'deepObject' || isNested) return bracketed(name, value);
  if (explode) {
    return Object.entries(value).map(([key, part]) => [Array.isArray(value) ? name : key, valueAsText(part)]);
  }
  const parts = partsOf(value, false, String);
  return parts.length === 0 ? [] : [[name, parts.join(own(DELIMITERS, style) ?? ',')]];
}

export function bracketed(name: string, value: unknown): Pair[] {
  if (!isContainer(value)) return [[name, valueAsText(value)]];
  return Object.entries(value).flatMap(([key, part]) => bracketed(`${name}[${key}]`, part));
}

/** A value of a path or a header. `escape` is applied to its parts, and not to the marks between them. */
export function joined(
  name: string,
  value: unknown,
  { style, explode }: Encoding,
  escapePart: (text: string) => string,
): string {
  if (style === 'json') return escapePart(JSON.stringify(value));
  const parts = partsOf(value, explode, escapePart);
  if (style === 'label') return `.${parts.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return parts.join(',');
  if (explode && isJsonObject(value)) return `;${parts.join(';')}`;
  const start = `;${encodeURIComponent(name)}=`;
  return start + parts.join(explode ? start : ',');
}

function partsOf(value: unknown, explode: boolean, escapePart: (text: string) => string): string[] {
  const write = (part: unknown): string => escapePart(valueAsText(part));
  if (!isJsonObject(value)) return [value].flat().map(write);
  return Object.entries(value).flatMap((entry) => (explode ? entry.map(write).join('=') : entry.map(write)));
}
