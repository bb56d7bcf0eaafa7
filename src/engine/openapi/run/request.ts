import { isJsonObject } from '../../../base/json.ts';
import type { AppRequest } from '../../toolkit/app.ts';
import type { Encoding, Operation, OperationBody, Parameter } from '../compiled.ts';
import { asObject, own } from '../json.ts';
import { type Given, invalidArgument } from './check-arguments.ts';
import type { Signature } from './signature.ts';
import { bracketed, joined, type Pair, pairsOf, valueAsText } from './styles.ts';

/** PHP reads a dot in a name as an underscore. */
const METHOD_OVERRIDE = /^([_.]method|\$httpMethod)$/i;

const FORM: Encoding = { style: 'form', explode: true };

interface GivenParameter {
  key: string;
  parameter: Parameter;
  value: unknown;
}

export function requestOf(operation: Operation, signature: Signature, given: Given[]): AppRequest {
  const { method, server, reply } = operation;
  const at = (where: Parameter['in']): GivenParameter[] =>
    given.flatMap(({ argument: { key, parameter }, value }) =>
      parameter?.in === where ? { key, parameter, value } : [],
    );

  const path = fillPath(operation.path, at('path'));
  const pairs = at('query').flatMap(({ key, parameter, value }) => {
    const written = pairsOf(parameter.name, value, parameter);
    refuseMethodOverride(
      [key],
      written.map(([name]) => name),
    );
    return written;
  });
  const query = Array.from(
    Map.groupBy(pairs, ([name]) => name),
    ([name, group]) => [name, group.map(([, value]) => value)],
  );
  const content = operation.body && contentOf(operation, signature, given);
  const undeclared = Object.keys(asObject(content)).filter(
    (name) => !own(signature.spread?.properties, name),
  );
  refuseMethodOverride(signature.spread ? [] : ['body'], undeclared);
  const { body, type } = operation.body ? encodeBody(operation.body, content) : {};
  return {
    method,
    ...(server === undefined ? { path } : { ownUrl: server + path }),
    query: Object.fromEntries(query),
    headers: {
      accept: reply.accept,
      ...operation.headers,
      ...(body !== undefined && { 'content-type': type }),
      ...Object.fromEntries(at('header').map(headerOf)),
    },
    body,
    wantsBytes: reply.isBinary,
  };
}

/** A caller chooses the keys of a free-form object. Rails, Laravel and Google read one such as `_method` as the method. */
function refuseMethodOverride(place: string[], names: string[]): void {
  const name = names.find((each) => METHOD_OVERRIDE.test(each));
  if (name) throw invalidArgument([...place, name], "would change the request's method. Remove it.");
}

/** Each value stays within its own segment, so that no argument can lead to another endpoint. */
function fillPath(template: string, given: GivenParameter[]): string {
  return template.replace(/\{([^{}]*)\}/g, (place, name, at) => {
    const found = given.find(({ parameter }) => parameter.name === name);
    if (!found) return place;
    const { key, parameter, value } = found;
    // OData writes a text in quotes, and a quote within it twice.
    const isQuoted = template[at - 1] === "'";
    const written = joined(name, value, parameter, (text) => {
      if (!text.isWellFormed()) throw invalidArgument([key], 'must be valid Unicode text.');
      const encoded = encodeURIComponent(isQuoted ? text.replaceAll("'", "''") : text);
      return parameter.keepsSlashes ? encoded.replaceAll('%2F', '/') : encoded;
    });
    if (value === '' || written.split('/').some((segment) => ['', '.', '..'].includes(segment))) {
      const what = parameter.keepsSlashes ? 'no part of it can be' : 'it cannot be';
      throw invalidArgument([key], `must be a name; ${what} empty, "." or "..".`);
    }
    return written;
  });
}

function headerOf({ key, parameter, value }: GivenParameter): Pair {
  const text = joined(parameter.name, value, parameter, String);
  if (/[^\t\x20-\x7e]/.test(text))
    throw invalidArgument([key], 'goes in a header, so it must be one line of ASCII.');
  return [parameter.name.toLowerCase(), text];
}

/** Undefined where no body is sent. */
function contentOf({ method, body }: Operation, { spread }: Signature, given: Given[]): unknown {
  if (!spread) return given.find(({ argument }) => argument.in === 'body')?.value;
  const fields = given.filter(({ argument }) => argument.in === 'field');
  // Many servers refuse a write with no document at all, though their description calls it optional.
  const wantsEmpty =
    body?.required || (body?.kind === 'json' && method !== 'DELETE' && !spread.required && !spread.anyOf);
  if (fields.length === 0 && !wantsEmpty) return undefined;
  return Object.fromEntries(fields.map(({ argument, value }) => [argument.name, value]));
}

function encodeBody(
  { kind, mediaType, encodings, isJsonWithoutFiles }: OperationBody,
  content: unknown,
): { body?: unknown; type?: string } {
  if (content === undefined) return {};
  const fields = Object.entries(asObject(content));
  switch (kind) {
    case 'json':
      return { body: content, type: mediaType };
    case 'text':
      return { body: new Blob([valueAsText(content)]), type: mediaType };
    case 'file':
      // The app takes any type, so the file's own type is sent.
      return mediaType === 'application/octet-stream'
        ? { body: content }
        : { body: content, type: mediaType };
    case 'form': {
      const pairs = fields.flatMap(([name, value]) => {
        const encoding = own(encodings, name);
        return !encoding && isJsonObject(value)
          ? bracketed(name, value)
          : pairsOf(name, value, encoding ?? FORM);
      });
      return { body: new URLSearchParams(pairs), type: mediaType };
    }
    case 'multipart': {
      const hasFile = fields.flatMap(([, value]) => value).some((part) => part instanceof File);
      if (isJsonWithoutFiles && !hasFile) return { body: content, type: 'application/json' };
      const form = new FormData();
      for (const [name, value] of fields) {
        for (const part of [value].flat()) form.append(name, part instanceof File ? part : valueAsText(part));
      }
      return { body: form };
    }
  }
}
