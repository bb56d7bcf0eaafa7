import type { JsonObject } from '../../../base/json.ts';
import type { AuthMethod } from '../../toolkit/auth.ts';
import type { Parameter } from '../compiled.ts';
import { asObject, asText } from '../json.ts';
import type { Definitions } from './definitions.ts';
import { encodingOf } from './media.ts';
import { resolve, Skip } from './references.ts';

const MAX_PARAMETERS = 500;
const MAX_NAME_LENGTH = 200;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** Not an agent's to set. A method override would turn a tool that is tagged read-only into any other. */
const RESERVED = [
  /^header:(authorization|cookie|accept|accept-encoding|content-type|content-length|transfer-encoding|host)$/,
  /^header:x-(http-)?method(-override)?$/,
  /^query:_method$/,
];

const placeOf = (where: unknown, name: string): string =>
  `${asText(where)}:${where === 'header' ? name.toLowerCase() : name}`;

/** The places that the toolkit fills, in the form "header:x-api-key". */
export function filledPlaces(auth: AuthMethod[], headers: Record<string, string> = {}): Set<string> {
  const keys = auth.flatMap((method) => (method.scheme === 'API_KEY' ? method.keys : []));
  return new Set([
    ...keys.map((key) => placeOf(key.in, key.name)),
    ...Object.keys(headers).map((name) => placeOf('header', name)),
  ]);
}

/** `listed` has the path item's parameters and then the operation's, which replace them. */
export function parametersOf(
  document: JsonObject,
  definitions: Definitions,
  { path, listed, filled }: { path: string; listed: unknown[]; filled: Set<string> },
): Parameter[] {
  if (listed.length > MAX_PARAMETERS) throw new Skip(`It has more than ${MAX_PARAMETERS} parameters.`);
  const inPath = Array.from(path.matchAll(/\{([^{}]*)\}/g), ([, name = '']) => name);
  const undeclared = inPath.map((name) => ({ name, in: 'path', schema: { type: 'string' } }));
  const byPlace = new Map<string, JsonObject>(
    [...undeclared, ...listed.map((each) => resolve(document, each))].map((source) => [
      placeOf(source.in, asText(source.name)),
      source,
    ]),
  );

  return [...byPlace].flatMap(([place, source]): Parameter | [] => {
    const [name, where] = [asText(source.name), source.in];
    if (where === 'cookie' && source.required === true)
      throw new Skip('It needs a cookie, and none is sent.');
    if (where !== 'path' && where !== 'query' && where !== 'header') return [];
    if (name.length > MAX_NAME_LENGTH) throw new Skip('The name of one of its parameters is too long.');
    const isUsable =
      where === 'path'
        ? inPath.includes(name)
        : (where === 'query' ? name !== '' : HEADER_NAME.test(name)) &&
          !filled.has(place) &&
          !RESERVED.some((reserved) => reserved.test(place));
    if (!isUsable) return [];

    const [mediaType, media] = Object.entries(asObject(source.content))[0] ?? [];
    return {
      name,
      in: where,
      required: where === 'path' || source.required === true,
      schema: definitions.add(source, source.schema ?? asObject(media).schema, source.description),
      ...(mediaType?.includes('json')
        ? { style: 'json', explode: false }
        : encodingOf(source.style, source.explode, where === 'query' ? 'form' : 'simple')),
    };
  });
}
