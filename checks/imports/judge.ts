// Holds what an import made, and what its tools sent, to the reading of its description.

import { isJsonObject } from '../../src/base/json.ts';
import { shapesOf } from '../shapes.ts';

export const SECRET = 'the-credential-of-this-check';

/** `calls` has `{ tool, request }` or `{ tool, failure }` for each tool. */
export function problemsOf(reading, imported, calls) {
  const skipped = new Set(imported.skipped.filter(({ reason }) => reason).map(({ operation }) => operation));
  const unclaimed = new Set(
    reading.operations
      .filter(({ name, path }) => !skipped.has(name) && !skipped.has(path))
      .map((operation) => ({ ...operation, pattern: patternOf(operation, reading, imported) })),
  );
  const problems = [];
  if (unclaimed.size !== imported.tools_count)
    problems.push(
      `${unclaimed.size} operations are not skipped, and there are ${imported.tools_count} tools`,
    );
  if (reading.servers.some(isWhole) && !reading.servers.includes(imported.base_url))
    problems.push(`${imported.base_url} is not one of the description's servers`);

  for (const { tool, request, failure } of calls) {
    if (!request) {
      problems.push(`${tool.slug} sent nothing: ${failure}`);
      continue;
    }
    const address = request.url.origin + decodeURIComponent(request.url.pathname);
    const [best] = [...unclaimed]
      .filter(({ method, pattern }) => method === request.method && pattern.test(address))
      .filter(({ path }) => hasFixedQueryOf(path, request.url))
      .map((operation) => ({ operation, found: problemsInCall(operation, tool, request, reading, imported) }))
      .sort(
        (a, b) => literalLength(b.operation) - literalLength(a.operation) || a.found.length - b.found.length,
      );
    unclaimed.delete(best?.operation);
    const found = best?.found ?? [`${request.method} ${address} is no operation, or that of another tool`];
    problems.push(...found.map((problem) => `${tool.slug}: ${problem}`));
  }
  if (calls.every(({ request }) => request))
    problems.push(...Array.from(unclaimed, ({ name }) => `${name} is neither skipped nor sent by a tool`));
  return problems;
}

export const isWhole = (address) => /^https?:\/\/[^{}]+$/.test(address) && URL.canParse(address);

const literalLength = ({ path }) => path.replace(/\{.*?\}|#.*|\?$/g, '').length;

/** Some paths choose their operation in a query, as "/responses?beta=true" does. */
function hasFixedQueryOf(path, { searchParams }) {
  const fixed = new URL(path, 'https://any.test').searchParams;
  return [...fixed].every(([name, value]) => value.includes('{') || searchParams.has(name, value));
}

function patternOf({ path, servers }, reading, { base_url }) {
  const own = servers.map((server) => (reading.servers[0] === server ? base_url : server));
  const starts = (own.length > 0 ? own : [base_url]).map((start) =>
    RegExp.escape(start.startsWith('/') ? new URL(base_url).origin + start : start),
  );
  const pieces = path
    .replace(/[?#].*/, '')
    .split(/\{.*?\}/)

    // A Rails route has brackets around an optional part, and a backslash before a real one.
    .map((piece) =>
      decodeURIComponent(piece)
        .split(/\\?[()]/)
        .map(RegExp.escape)
        .join('[()]?'),
    );
  return RegExp(`^(${starts.join('|')})${pieces.join('.+')}$`, 's');
}

function problemsInCall({ parameters, body, method }, tool, request, reading, imported) {
  const { properties, additionalProperties } = tool.input_parameters;
  const bare = (name) => name.toLowerCase().replace(/[^a-z\d]/g, '');
  const isArgument = (name) =>
    additionalProperties ||
    Object.keys(properties).some((key) => bare(key).includes(bare(name).slice(0, 40)));
  const isNoted = (name) => imported.notes.some((note) => note.includes(JSON.stringify(name)));

  const inParameters = parameters.flatMap((parameter) => {
    const { name, required, value } = parameter;
    const sent = sentValueOf(parameter, request);
    if (required && sent === undefined)
      return isNoted(name) ? [] : `the required parameter ${name} is not sent`;
    if (
      required &&
      parameter.in === 'header' &&
      value &&
      !sent.includes(SECRET) &&
      !/^content-type$/i.test(name)
    )
      return sent === String(value) ? [] : `the header ${name} is "${sent}", not "${value}"`;
    const isAccountedFor = sent !== undefined || isArgument(name) || isNoted(name);
    return isAccountedFor || /^(accept|content-type)$/i.test(name) ? [] : `${name} is dropped with no note`;
  });
  const hasBody = body?.content && !['GET', 'HEAD'].includes(method);
  return [
    ...inParameters,
    ...(hasBody ? problemsInBody(body, request, isArgument) : []),
    ...problemsInCredential(reading, imported, request),
  ];
}

function sentValueOf({ in: where, name, schema }, { url, headers }) {
  if (where === 'header') return headers[name.toLowerCase()];
  if (where === 'path') return decodeURIComponent(url.pathname).includes(`{${name}}`) ? undefined : '';
  if (where !== 'query') return undefined;
  // A table is sent as its fields, and a sample of one may have none.
  if (
    shapesOf(schema)
      .flatMap((shape) => [shape, ...shapesOf(shape.items)])
      .some(({ types }) => types?.includes('object'))
  )
    return '';
  return [...url.searchParams].find(([key]) => key === name || key.startsWith(`${name}[`))?.[1];
}

function problemsInBody({ required, content }, { headers, body }, isArgument) {
  const [type] = (headers['content-type'] ?? '').split(';');
  const types = Object.keys(content);
  const described =
    types.find((each) => each.startsWith(type)) ?? types.find((each) => /\*|octet-stream/.test(each));
  if (types.length === 0 || (!required && !body)) return [];
  if (!type) return ['the required body is not sent'];
  if (!described) return [`the body is sent as ${type}, not as ${types.join(' or ')}`];

  const sent = fieldNamesIn(type, body);
  const tries = shapesOf(content[described].schema).map(({ properties, required: needed }) => {
    const writable = Object.keys(properties).filter(
      (name) => !shapesOf(properties[name]).some(({ readOnly }) => readOnly),
    );
    return writable.flatMap((name) => {
      if (sent && needed.includes(name) && !sent.includes(name))
        return `the required field ${name} is not sent`;
      const isFile = shapesOf(properties[name]).every(({ format, items }) =>
        [format, items?.format].includes('binary'),
      );
      if (
        isFile &&
        type === 'multipart/form-data' &&
        sent.includes(name) &&
        !body.includes(`name="${name}"; filename=`)
      )
        return `${name} is not sent as a file`;
      return !sent || isArgument(name) ? [] : `the field ${name} is no argument`;
    });
  });
  return tries.sort((a, b) => a.length - b.length)[0];
}

/** Undefined for a body that has no fields. */
function fieldNamesIn(type, body) {
  if (type === 'multipart/form-data') return Array.from(body.matchAll(/; name="(.*?)"/g), ([, name]) => name);
  if (type.endsWith('urlencoded'))
    return Array.from(new URLSearchParams(body).keys(), (key) => [key, key.split('[')[0]]).flat();
  const value = /json$/.test(type) && body.startsWith('{') && JSON.parse(body);
  return isJsonObject(value) ? Object.keys(value) : undefined;
}

/** The credential must be where a scheme of the description puts it, and after only what that scheme's words show. */
function problemsInCredential({ schemes }, { auth_schemes, notes }, { url, headers }) {
  if (schemes.length === 0) {
    const isAsSaid = auth_schemes.includes('NO_AUTH')
      ? !headers.authorization
      : headers.authorization?.endsWith(SECRET);
    return isAsSaid && notes.some((note) => note.includes('no security scheme'))
      ? []
      : ['the lack of a scheme is not noted'];
  }
  const fits = schemes.some(({ type, scheme = type, in: where, name, description = '' }) => {
    if (/basic/i.test(scheme)) return headers.authorization === `Basic ${btoa(`ana:${SECRET}`)}`;
    if (type !== 'apiKey') return headers.authorization === `Bearer ${SECRET}`;
    const sent = (where === 'query' ? url.searchParams.get(name) : headers[name.toLowerCase()]) ?? '';
    return sent.endsWith(SECRET) && description.includes(sent.slice(0, -SECRET.length).trim());
  });
  return fits ? [] : ['the credential is not where any security scheme puts it'];
}
