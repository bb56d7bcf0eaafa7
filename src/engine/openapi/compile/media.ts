import type { JsonObject } from '../../../base/json.ts';
import type { Encoding, Operation, OperationBody } from '../compiled.ts';
import { asObject, asText, mapValues } from '../json.ts';
import type { OperationContext } from './context.ts';
import { isBinary } from './keywords.ts';
import { someOf } from './notes.ts';
import { resolve, resolveIfAble, Skip, withSiblings } from './references.ts';
import { extendsSchema, hasFileField, partsOf } from './schema-parts.ts';

const JSON_TYPE = /^(application|text)\/([\w.-]+\+|x-)?json\b/i;
const TEXT_TYPE = /^text\/|xml|yaml|ndjson|jsonl|graphql|javascript|sql/i;
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+(; ?[\w-]+=[\w."-]+)*$/;
const KINDS_BEST_FIRST: OperationBody['kind'][] = ['json', 'form', 'multipart', 'text', 'file'];

export function bodyOf(context: OperationContext, requestBody: unknown): OperationBody | undefined {
  const { document, definitions, notes } = context;
  const { content, required, description } = resolve(document, requestBody);
  const offered = Object.entries(withSiblings(document, content)).map(([mediaType, value]) => {
    const media = resolve(document, value);
    const kind = kindOf(mediaType, resolveIfAble(document, media.schema), partsOf(document, media.schema));
    // Prefer multipart if it has a file, which the form and JSON variants of the same body cannot carry.
    const hasFile = kind === 'multipart' && hasFileField(document, media.schema);
    const rank = hasFile ? -1 : KINDS_BEST_FIRST.indexOf(kind ?? 'file');
    return { mediaType, media, kind, rank: 2 * rank + (mediaType === 'application/json' ? 0 : 1) };
  });
  if (offered.length === 0) return undefined;

  const [best] = offered.filter(({ kind }) => kind).sort((a, b) => a.rank - b.rank);
  if (!best?.kind) {
    const types = offered.map(({ mediaType }) => mediaType).join(', ');
    throw new Skip(`The media type of its body (${types.slice(0, 200)}) is not supported.`);
  }
  const { kind, media, mediaType } = best;
  checkFields(context, media.schema);
  const fallback =
    { json: 'application/json', text: 'text/plain' }[kind as string] ?? 'application/octet-stream';
  const sent = MEDIA_TYPE.test(mediaType) ? mediaType : fallback;
  const json = offered.find((each) => each.mediaType === 'application/json');
  const isJsonWithoutFiles =
    kind === 'multipart' && json && extendsSchema(document, media.schema, json.media.schema);
  const used = [sent, '*/*', isJsonWithoutFiles && json.mediaType];
  const others = offered.map((each) => each.mediaType).filter((type) => !used.includes(type));
  if (others.length > 0) notes.add(`The body is sent as ${sent}, and never as ${someOf(others)}.`);
  return {
    kind,
    mediaType: sent,
    ...(isJsonWithoutFiles && { isJsonWithoutFiles }),
    required: required === true,
    schema: definitions.add(media, media.schema, description),
    ...(kind === 'form' && { encodings: mapValues(asObject(media.encoding), fieldEncoding) }),
  };
}

/** The fields of a body are the tool's arguments, so it is skipped if any of them cannot be known. */
function checkFields({ document, notes }: OperationContext, schema: unknown): void {
  const parts = partsOf(document, schema, (reason) => {
    throw new Skip(reason);
  });
  const hasFields =
    parts.filter(({ properties }) => Object.keys(withSiblings(document, properties)).length > 0).length > 0;
  if (hasFields && parts.some(({ type }) => type === 'array'))
    notes.add('The body is sent as one object, and never as the list that it may also be.');
}

/** A required Content-Type header may name a more exact kind of JSON than the body does. */
export function withStatedType(body: OperationBody, stated = ''): OperationBody {
  return body.kind === 'json' && JSON_TYPE.test(stated) ? { ...body, mediaType: stated } : body;
}

function kindOf(
  mediaType: string,
  schema: JsonObject,
  parts: JsonObject[],
): OperationBody['kind'] | undefined {
  if (/^application\/x-www-form-urlencoded/i.test(mediaType)) return 'form';
  if (/^multipart\/form-data/i.test(mediaType)) return 'multipart';
  if (JSON_TYPE.test(mediaType) || mediaType === 'application/*+json') return 'json';
  const isStructured =
    ['object', 'array'].includes(asText(schema.type)) ||
    ['properties', 'allOf', 'oneOf', 'anyOf'].some((keyword) => keyword in schema);
  if (/^multipart\//i.test(mediaType)) return undefined;
  if (isStructured && mediaType === '*/*') return 'json';
  if (isStructured) return parts.some(isBinary) ? 'file' : undefined;
  return TEXT_TYPE.test(mediaType) && schema.format !== 'binary' ? 'text' : 'file';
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
  { document, definitions, notes }: OperationContext,
  responses: unknown,
): Operation['reply'] {
  const follow = (value: unknown): JsonObject =>
    resolveIfAble(document, value, (reason) => notes.add(`The reply is not described. ${reason}`));
  const byStatus = { ...follow(responses), ...asObject(responses) };
  const successes = Object.keys(byStatus).filter((status) => status.startsWith('2'));
  const offered = (successes.length > 0 ? successes : ['default']).flatMap((status) =>
    Object.entries(follow(follow(byStatus[status]).content)),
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
