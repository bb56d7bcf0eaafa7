import type { JsonObject } from '../../../base/json.ts';
import type { AuthMethod } from '../../toolkit/auth.ts';
import type { Parameter } from '../compiled.ts';
import { asList, asObject, asText } from '../json.ts';
import type { OperationContext } from './context.ts';
import { encodingOf } from './media.ts';
import { quoted } from './notes.ts';
import { resolve, resolveIfAble, Skip } from './references.ts';
import { givenValueOf } from './schema-parts.ts';

const MAX_PARAMETERS = 500;
const MAX_NAME_LENGTH = 200;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[!-~][ -~]{0,499}$/;
/** Not an agent's to set. A method override would turn a tool that is tagged read-only into any other. */
const RESERVED = /^(header:(cookie|accept-encoding|x-(http-)?method(-override)?)|query:_method)$/;
const SET_BY_THE_CLIENT = /^header:(content-length|transfer-encoding|host)$/;
const MEDIA_HEADERS = ['header:accept', 'header:content-type'];

const placeOf = (where: unknown, name: string): string =>
  `${asText(where)}:${where === 'header' ? name.toLowerCase() : name}`;

/** The places that the toolkit fills, in the form "header:x-api-key". */
export function filledPlaces(auth: AuthMethod[], headers: Record<string, string> = {}): Set<string> {
  return new Set([
    ...auth.flatMap((method) => {
      if (method.scheme === 'API_KEY') return method.keys.map((key) => placeOf(key.in, key.name));
      return method.scheme === 'NO_AUTH' ? [] : 'header:authorization';
    }),
    ...Object.keys(headers).map((name) => placeOf('header', name)),
  ]);
}

/** `listed` has the path item's parameters and then the operation's, which replace them. */
export function parametersOf(
  context: OperationContext,
  path: string,
  listed: unknown[],
): { parameters: Parameter[]; headers: Record<string, string> } {
  const { document, filled, notes } = context;
  if (listed.length > MAX_PARAMETERS) throw new Skip(`It has more than ${MAX_PARAMETERS} parameters.`);
  const inPath = Array.from(path.matchAll(/\{([^{}]*)\}/g), ([, name = '']) => name);
  const undeclared = inPath.map((name) => ({ name, in: 'path', schema: { type: 'string' } }));
  const byPlace = new Map<string, JsonObject>(
    [...undeclared, ...listed.map((each) => resolve(document, each))].map((source) => [
      placeOf(source.in, asText(source.name)),
      source,
    ]),
  );

  const parameters: Parameter[] = [];
  const headers = new Map<string, string>();
  for (const [place, source] of byPlace) {
    const name = asText(source.name);
    if (filled.has(place) && source.required === true && !isAlwaysFilled(context, place))
      notes.add(`The required parameter ${quoted(name)} is sent only with some of the ways to connect.`);
    if (filled.has(place) || SET_BY_THE_CLIENT.test(place)) continue;
    const why = whyLeftOut(context, place, source, inPath);
    if (why) {
      notes.add(
        `The ${source.required === true ? 'required ' : ''}parameter ${quoted(name)} is not sent: ${why}`,
      );
      continue;
    }
    const value =
      source.in === 'header' && source.required === true ? headerValueOf(document, source) : undefined;
    if (value !== undefined) headers.set(name.toLowerCase(), value);
    if (!MEDIA_HEADERS.includes(place)) parameters.push(parameterOf(context, source, value !== undefined));
    else if (value === undefined) noteMediaHeader(context, source);
  }
  return { parameters, headers: Object.fromEntries(headers) };
}

function isAlwaysFilled({ about }: OperationContext, place: string): boolean {
  return about.auth.every((method) => filledPlaces([method], about.headers).has(place));
}

/** Throws a Skip if the operation cannot work without the parameter. */
function whyLeftOut(
  { keyPlaces }: OperationContext,
  place: string,
  source: JsonObject,
  inPath: string[],
): string | undefined {
  const [name, where] = [asText(source.name), source.in];
  if (where === 'cookie' && source.required === true) throw new Skip('It needs a cookie, and none is sent.');
  if (where === 'cookie') return 'it is a cookie.';
  if (where !== 'path' && where !== 'query' && where !== 'header')
    return `its "in" is ${quoted(asText(where))}. Change that to path, query or header, or move it to requestBody.`;
  if (name.length > MAX_NAME_LENGTH) throw new Skip('The name of one of its parameters is too long.');
  if (where === 'path') return inPath.includes(name) ? undefined : 'the path has no place for it.';
  if (where === 'query' ? name === '' : !HEADER_NAME.test(name)) return 'its name is not a valid one.';
  if (keyPlaces.has(place) || place === 'header:authorization')
    return 'it holds a credential that accounts of this toolkit do not have. Set auth to send one there.';
  return RESERVED.test(place) ? 'an agent may not set it.' : undefined;
}

function headerValueOf(document: JsonObject, source: JsonObject): string | undefined {
  const value = givenValueOf(document, source.schema ?? source);
  return value !== undefined && HEADER_VALUE.test(value) ? value : undefined;
}

/** Tollgate sets these two from the media types of the body and the reply, which matters if there is a choice. */
function noteMediaHeader(
  { document, notes }: OperationContext,
  { name, required, schema }: JsonObject,
): void {
  if (required === true || asList(resolveIfAble(document, schema).enum).length > 1)
    notes.add(
      `The header ${quoted(asText(name))} is no argument. It follows the media types of the operation.`,
    );
}

function parameterOf(
  { document, definitions, notes }: OperationContext,
  source: JsonObject,
  hasValue: boolean,
): Parameter {
  const where = source.in as Parameter['in'];
  if (resolveIfAble(document, source.schema).format === 'binary')
    notes.add(
      `The parameter ${quoted(asText(source.name))} is sent as text, since only a body can hold a file.`,
    );
  const [mediaType, media] = Object.entries(asObject(source.content))[0] ?? [];
  return {
    name: asText(source.name),
    in: where,
    required: where === 'path' || (source.required === true && !hasValue),
    schema: definitions.add(source, source.schema ?? asObject(media).schema, source.description),
    ...(mediaType?.includes('json')
      ? { style: 'json', explode: false }
      : encodingOf(source.style, source.explode, where === 'query' ? 'form' : 'simple')),
  };
}
