import type { JsonObject } from '../../../base/json.ts';
import type { Encoding, Operation, OperationBody } from '../compiled.ts';
import { asObject, asText, mapValues } from '../json.ts';
import type { Definitions } from './definitions.ts';
import { resolve, resolveIfAble, Skip } from './references.ts';

const JSON_TYPE = /^(application|text)\/([\w.-]+\+|x-)?json\b/i;
const TEXT_TYPE = /^text\/|xml|yaml|ndjson|jsonl|graphql|javascript|sql/i;
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+(; ?[\w-]+=[\w."-]+)*$/;
const KINDS_BEST_FIRST: OperationBody['kind'][] = ['json', 'form', 'multipart', 'text', 'file'];

export function bodyOf(
  document: JsonObject,
  definitions: Definitions,
  requestBody: unknown,
): OperationBody | undefined {
  const { content, required, description } = resolve(document, requestBody);
  const offered = Object.entries(asObject(content)).map(([mediaType, value]) => {
    const media = asObject(value);
    const schema = resolveIfAble(document, media.schema);
    const kind = kindOf(mediaType, schema);
    // Prefer multipart if it has a file, which the form and JSON variants of the same body cannot carry.
    const rank = kind === 'multipart' && holdsFile(schema) ? -1 : KINDS_BEST_FIRST.indexOf(kind ?? 'file');
    return { mediaType, media, kind, rank: 2 * rank + (mediaType === 'application/json' ? 0 : 1) };
  });
  if (offered.length === 0) return undefined;

  const [best] = offered.filter(({ kind }) => kind).sort((a, b) => a.rank - b.rank);
  if (!best?.kind) {
    const types = offered.map(({ mediaType }) => mediaType).join(', ');
    throw new Skip(`The media type of its body (${types.slice(0, 200)}) is not supported.`);
  }
  const { kind, media, mediaType } = best;
  const fallback =
    { json: 'application/json', text: 'text/plain' }[kind as string] ?? 'application/octet-stream';
  return {
    kind,
    mediaType: MEDIA_TYPE.test(mediaType) ? mediaType : fallback,
    required: required === true,
    schema: definitions.add(media, media.schema, description),
    ...(kind === 'form' && { encodings: mapValues(asObject(media.encoding), fieldEncoding) }),
  };
}

function kindOf(mediaType: string, schema: JsonObject): OperationBody['kind'] | undefined {
  if (/^application\/x-www-form-urlencoded/i.test(mediaType)) return 'form';
  if (/^multipart\/form-data/i.test(mediaType)) return 'multipart';
  if (JSON_TYPE.test(mediaType) || mediaType === 'application/*+json') return 'json';
  const isStructured =
    ['object', 'array'].includes(asText(schema.type)) ||
    ['properties', 'allOf', 'oneOf', 'anyOf'].some((keyword) => keyword in schema);
  if (isStructured) return mediaType === '*/*' ? 'json' : undefined;
  if (/^multipart\//i.test(mediaType)) return undefined;
  return TEXT_TYPE.test(mediaType) && schema.format !== 'binary' ? 'text' : 'file';
}

function holdsFile({ properties }: JsonObject): boolean {
  return Object.values(asObject(properties))
    .map(asObject)
    .some((field) => field.format === 'binary' || asObject(field.items).format === 'binary');
}

function fieldEncoding(value: unknown): Encoding {
  const { style, explode, contentType } = asObject(value);
  if (!style && JSON_TYPE.test(asText(contentType))) return { style: 'json', explode: false };
  return encodingOf(style, explode, 'form');
}

export function encodingOf(named: unknown, explode: unknown, byDefault: string): Encoding {
  const style = asText(named).slice(0, 20) || byDefault;
  return { style, explode: typeof explode === 'boolean' ? explode : style === 'form' };
}

export function replyOf(
  document: JsonObject,
  definitions: Definitions,
  responses: unknown,
): Operation['reply'] {
  const byStatus = asObject(responses);
  const successes = Object.keys(byStatus).filter((status) => status.startsWith('2'));
  const offered = (successes.length > 0 ? successes : ['default']).flatMap((status) =>
    Object.entries(asObject(resolveIfAble(document, byStatus[status]).content)),
  );
  const isFile = (media: unknown): boolean =>
    resolveIfAble(document, asObject(media).schema).format === 'binary';
  const json =
    offered.find(([type]) => type === 'application/json') ??
    offered.find(([type]) => JSON_TYPE.test(type) || type === '*/*');
  if (json && !isFile(json[1])) {
    const [type, media] = [json[0], asObject(json[1])];
    return {
      ...(MEDIA_TYPE.test(type) && { accept: type }),
      ...(media.schema !== undefined && { schema: definitions.add(media, media.schema) }),
    };
  }
  return offered.some(([type, media]) => isFile(media) || !TEXT_TYPE.test(type)) ? { isBinary: true } : {};
}
