import { isJsonObject } from '../../base/json.ts';
import { unreadable } from './request.ts';

export type JsonObject = Record<string, unknown>;

export function toolCalledBy(message: JsonObject): string[] {
  const method = field(message, 'method');
  if (typeof method !== 'string' || method.trim().toLowerCase() !== 'tools/call') return [];
  const params = field(message, 'params');
  const name = isObject(params) && field(params, 'name');
  if (typeof name !== 'string') throw unreadable('A tools/call needs the name of its tool in params.name.');
  return [name];
}

/** Some parsers, Go's among them, match keys in any case, and so could read another value than this one. */
export function field(object: JsonObject, key: string): unknown {
  const [first, second] = Object.keys(object).filter((other) => other.toUpperCase() === key.toUpperCase());
  if (second !== undefined) throw unreadable(`It has "${key}" twice, in different cases.`);
  return first === undefined ? undefined : object[first];
}

/** A request, a notification, or the answer to a request of the server's. */
export function isMessage(value: unknown): boolean {
  if (!isObject(value)) return false;
  const method = field(value, 'method');
  return method === undefined || typeof method === 'string';
}

export function isObject(value: unknown): value is JsonObject {
  return isJsonObject(value);
}
