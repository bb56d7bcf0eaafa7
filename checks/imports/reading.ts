// A reading of an OpenAPI file that shares no code with Tollgate's compiler, so that each can show the other's faults.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { load } from 'js-yaml';
import { isContainer } from '../../src/base/json.ts';
import { resolveReferences } from '../descriptions/files.ts';
import { shapesOf } from '../shapes.ts';

const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options', 'trace', 'query'];

/** Undefined if the file is not the root of an OpenAPI description. A file that cannot be parsed throws. */
export function readingOf(file) {
  if (!/\b(openapi|swagger)["']?\s*:/.test(textOf(file))) return undefined;
  const documents = new Map();
  function documentAt(path) {
    if (!documents.has(path)) documents.set(path, existsSync(path) ? parse(path) : undefined);
    return documents.get(path);
  }
  const root = documentAt(file);
  if (!(root.openapi ?? root.swagger) || Object.keys(root.paths ?? {}).length === 0) return undefined;
  resolveReferences(root, (reference) => {
    const [path, pointer = ''] = reference.split('#');
    const names = pointer
      .split('/')
      .slice(1)
      .map((name) => decodeURIComponent(name).replaceAll('~1', '/').replaceAll('~0', '~'));
    return names.reduce((node, name) => node?.[name], documentAt(path));
  });

  const servers = root.host ? [{ url: `https://${root.host}${root.basePath ?? ''}` }] : root.servers;
  const operations = Object.entries(root.paths).flatMap(([path, item]) =>
    METHODS.filter((method) => !path.startsWith('x-') && method in item).map((method) =>
      operationOf(root, path, item, method),
    ),
  );
  const schemes = Object.values(root.components?.securitySchemes ?? root.securityDefinitions ?? {});
  return { servers: addressesIn(servers), schemes, operations };
}

function textOf(file) {
  const bytes = readFileSync(file);
  return new TextDecoder().decode(file.endsWith('.gz') ? gunzipSync(bytes) : bytes);
}

/** Each `$ref` comes out with the whole path of its file. */
function parse(file) {
  const text = textOf(file);
  const document = /^\s*\{/.test(text)
    ? JSON.parse(text)
    : /\.ya?ml/.test(file)
      ? load(text, { json: true })
      : text;
  const nodes = new Set([document]);
  for (const node of nodes) {
    if (typeof node?.$ref === 'string') {
      const [path, pointer = ''] = node.$ref.split('#');
      node.$ref = `${path ? join(dirname(file), decodeURIComponent(path)) : file}#${pointer}`;
    }
    // What stands beside a `$ref` is lost when that is resolved.
    if (node?.$ref && node.readOnly) Object.assign(node, { allOf: [{ $ref: node.$ref }], $ref: undefined });
    else for (const inner of Object.values(node ?? {})) if (isContainer(inner)) nodes.add(inner);
  }
  return document;
}

function operationOf(root, path, item, method) {
  const {
    parameters: own = [],
    servers = item.servers,
    requestBody,
    consumes = root.consumes,
  } = item[method] ?? {};
  const all = [
    ...new Map(
      [...(item.parameters ?? []), ...own].map((each) => [`${each.in} ${each.name}`, each]),
    ).values(),
  ];
  const isInBody = (each) => Boolean(root.swagger) && ['body', 'formData'].includes(each.in);
  return {
    name: `${method.toUpperCase()} ${path}`,
    id: String(item[method]?.operationId ?? item[method]?.summary ?? path),
    method: method.toUpperCase(),
    path,
    servers: addressesIn(
      servers?.map((own) => ({ ...root.servers?.find(({ url }) => url === own.url), ...own })),
    ),
    parameters: all
      .filter((each) => !isInBody(each))
      .map((each) => ({ ...each, value: statedValueOf(each) })),
    body: requestBody ?? bodyOfVersion2(all.filter(isInBody), consumes),
  };
}

function statedValueOf(parameter) {
  const schema = parameter.schema ?? parameter;
  const [{ choices }, another] = shapesOf(schema);
  return !another && choices?.length === 1 ? choices[0] : schema.default;
}

function bodyOfVersion2(parameters, consumes = []) {
  if (parameters.length === 0) return undefined;
  const required = parameters.filter((each) => each.required).map(({ name }) => name);
  const whole = parameters.find((each) => each.in === 'body');
  const schema = whole?.schema ?? {
    required,
    properties: Object.fromEntries(parameters.map((each) => [each.name, each])),
  };
  const types = [...consumes, whole ? 'application/json' : 'multipart/form-data'];
  return {
    required: required.length > 0,
    content: Object.fromEntries(types.map((type) => [type, { schema }])),
  };
}

/** With variables at their defaults. */
function addressesIn(servers = []) {
  return servers.map(({ url, variables }) =>
    url
      .replace(/\{(.*?)\}/g, (place, name) => variables?.[name]?.default ?? place)
      .replace(/^\/\//, 'https://')
      .replace(/\/$/, ''),
  );
}
