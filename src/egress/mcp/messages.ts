import { isJsonObject, type JsonObject } from '../../base/json.ts';
import { unreadable } from './request.ts';

export function toolCalledBy(message: JsonObject): string[] {
  const method = field(message, 'method');
  if (typeof method !== 'string' || method.trim().toLowerCase() !== 'tools/call') return [];
  const params = field(message, 'params');
  const name = isJsonObject(params) && field(params, 'name');
  if (typeof name !== 'string') throw unreadable('A tools/call needs the name of its tool in params.name.');
  return [name];
}

/** Refuses a key that appears in two cases. Some parsers, such as Go's, ignore case and could read the other value. */
export function field(object: JsonObject, key: string): unknown {
  const [first, second] = Object.keys(object).filter((other) => other.toUpperCase() === key.toUpperCase());
  if (second !== undefined) throw unreadable(`It has "${key}" twice, in different cases.`);
  return first === undefined ? undefined : object[first];
}

/** A request, a notification, or the answer to a request of the server's. */
export function isMessage(value: unknown): boolean {
  if (!isJsonObject(value)) return false;
  const method = field(value, 'method');
  return method === undefined || typeof method === 'string';
}
