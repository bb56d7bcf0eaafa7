import type { JsonObject } from '../../../base/json.ts';
import type { AuthMethod, KeyPlace } from '../../toolkit/auth.ts';
import { asList, asObject, asText, mapValues } from '../json.ts';
import { plainLineOf, wordsOf } from '../prose.ts';
import type { ApiEndpoint } from './endpoints.ts';
import { prefixesIn } from './key-prefix.ts';
import { type Notes, quoted } from './notes.ts';
import { resolveIfAble } from './references.ts';

const BEST_FIRST = ['OAUTH2', 'BEARER_TOKEN', 'API_KEY', 'BASIC', 'S2S_OAUTH2'];
const MAX_SCOPES = 100;
const MAX_SCOPES_OF_A_TOOL = 10;
const MAX_KEYS = 10;
const KEY_HEADER = /api[-_]?key|(auth|access|api)[-_]?token/i;

interface Context {
  appName: string;
  baseUrl: string;
  /** Every security requirement of the description: each names the schemes that are sent together. */
  requirements: JsonObject[];
  notes: Notes;
}

/** The ways to connect that a description's security schemes allow: one for each of our schemes at most. */
export function authOf(document: JsonObject, endpoints: ApiEndpoint[], context: Context): AuthMethod[] {
  const { notes } = context;
  const declared = schemesOf(document, (reason) => notes.add(`A security scheme is left out. ${reason}`));
  const schemes = Object.keys(declared).length > 0 ? declared : impliedSchemes(document, endpoints, notes);
  const methodsById = mapValues(schemes, (scheme, id) => methodsOf(id, scheme, context));
  const methods = [...Object.values(methodsById).flat(), ...keyMethod(schemes, context)];
  const best = BEST_FIRST.flatMap((scheme) => methods.find((method) => method.scheme === scheme) ?? []);
  for (const [id, scheme] of Object.entries(schemes)) {
    const loss = lossOf(id, scheme, methodsById[id] ?? [], best);
    if (loss) notes.add(`The security scheme ${quoted(id)} ${loss}`);
  }
  return best.length > 0 ? best : [{ scheme: 'NO_AUTH' }];
}

/** The places where the description says that a key can go, so that none of them becomes an argument. */
export function keyPlacesOf(document: JsonObject): KeyPlace[] {
  return Object.values(schemesOf(document)).filter(isKey).map(keyOf);
}

function schemesOf(document: JsonObject, onBroken?: (reason: string) => void): Record<string, JsonObject> {
  const follow = (value: unknown): JsonObject => resolveIfAble(document, value, onBroken);
  return mapValues(follow(follow(document.components).securitySchemes), follow);
}

/** A description with no security scheme often lists the credential as a header of each operation. */
function impliedSchemes(
  document: JsonObject,
  endpoints: ApiEndpoint[],
  notes: Notes,
): Record<string, JsonObject> {
  const headers = endpoints
    .flatMap(({ parameters }) => parameters.map((each) => resolveIfAble(document, each)))
    .filter((parameter) => parameter.in === 'header');
  const authorization = headers.find(isAuthorization);
  if (authorization) {
    notes.add('The description has no security scheme, so its Authorization header is taken for one.');
    return { Authorization: { ...authorization, type: 'apiKey' } };
  }
  const name = headers.map((header) => asText(header.name)).find((each) => KEY_HEADER.test(each));
  const fix = name
    ? `If ${quoted(name)} takes a key, set auth to header and key_name to that name, so that no agent needs to hold the key.`
    : 'If the API needs one, set auth.';
  notes.add(`The description has no security scheme, so no credential is sent. ${fix}`);
  return {};
}

/** What the toolkit's ways to connect, `best`, lack of a scheme whose own are `methods`. */
function lossOf(
  id: string,
  scheme: JsonObject,
  methods: AuthMethod[],
  best: AuthMethod[],
): string | undefined {
  if (isKey(scheme) && !isOnlyBearer(id, scheme)) {
    const keys = best.flatMap((method) => ('keys' in method ? method.keys : []));
    if (keys.some((key) => key.in === scheme.in && key.name === scheme.name)) return undefined;
    return `is not used. To send that key instead, set auth to ${scheme.in} and key_name to ${scheme.name}.`;
  }
  if (methods.length === 0) return 'is of a kind that is not supported.';
  const flows = methods.filter((method) => 'tokenUrl' in method);
  if (flows.some((flow) => !best.includes(flow)))
    return 'is a second OAuth provider, and is not used. To use it, set auth, authorize_url and token_url.';
  if (flows.some(({ scopes }) => scopes.length === MAX_SCOPES))
    return `has many scopes, and only the first ${MAX_SCOPES} are asked for. Choose others when you connect.`;
  if (flows.length === 0 && /^(oauth2|openIdConnect)$/i.test(asText(scheme.type)))
    return 'gives no OAuth flow that is supported, so it takes a pasted token. To sign in, set auth, authorize_url and token_url.';
  if (isKey(scheme)) return 'speaks of a bearer token, so it is sent as "Authorization: Bearer TOKEN".';
  return undefined;
}

/** The OAuth scopes of one operation: its first requirement that the default scopes meet, or else its first. */
export function scopesOfOperation(security: unknown, auth: AuthMethod[]): string[] {
  if (!auth.some((method) => 'scopes' in method)) return [];
  const granted = auth.flatMap((method) => ('scopes' in method ? method.scopes : []));
  const choices = asList(security)
    .map((requirement) => [...new Set(Object.values(asObject(requirement)).flatMap(asList).map(asText))])
    .filter((scopes) => scopes.length > 0);
  const chosen = choices.find((scopes) => scopes.every((scope) => granted.includes(scope))) ?? choices[0];
  return (chosen ?? []).filter((scope) => /^\S{1,200}$/.test(scope)).slice(0, MAX_SCOPES_OF_A_TOOL);
}

function methodsOf(id: string, scheme: JsonObject, context: Context): AuthMethod[] {
  const kind = (scheme.type === 'http' ? asText(scheme.scheme) : asText(scheme.type)).toLowerCase();
  const directions = (what: string): string => directionsFor(what, scheme, context);
  const bearer: AuthMethod = { scheme: 'BEARER_TOKEN', directions: directions('an access token') };
  if (kind === 'basic') return [{ scheme: 'BASIC', directions: directions('a user name and password') }];
  if (kind === 'bearer' || kind === 'openidconnect' || isBearerDeclaredAsKey(id, scheme)) return [bearer];
  if (kind !== 'oauth2') return [];

  const methods: AuthMethod[] = [bearer];
  const urlOf = (written: unknown): string | undefined => {
    const url = asText(written) ? URL.parse(asText(written), context.baseUrl) : null;
    return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
  };
  const scopesIn = (flow: JsonObject): string[] => {
    const used = new Set(context.requirements.flatMap((requirement) => asList(requirement[id]).map(asText)));
    const offered = Object.keys(asObject(flow.scopes));
    const needed = offered.filter((scope) => used.has(scope));
    return (needed.length > 0 ? needed : offered).slice(0, MAX_SCOPES);
  };
  const code = asObject(asObject(scheme.flows).authorizationCode);
  const [authorizeUrl, tokenUrl] = [urlOf(code.authorizationUrl), urlOf(code.tokenUrl)];
  if (authorizeUrl && tokenUrl)
    methods.push({ scheme: 'OAUTH2', authorizeUrl, tokenUrl, scopes: scopesIn(code) });
  const client = asObject(asObject(scheme.flows).clientCredentials);
  const clientsUrl = urlOf(client.tokenUrl);
  if (clientsUrl) methods.push({ scheme: 'S2S_OAUTH2', tokenUrl: clientsUrl, scopes: scopesIn(client) });
  return methods;
}

/** Picks the likeliest API key, and any that most often go with it. Some descriptions list other headers, such as Sudo. */
function keyMethod(schemes: Record<string, JsonObject>, context: Context): AuthMethod[] {
  const rank = (scheme: JsonObject): number =>
    (/auth|key|token/i.test(asText(scheme.name)) ? 0 : 2) + (scheme.in === 'header' ? 0 : 1);
  const keys = Object.entries(schemes)
    .filter(([id, scheme]) => isKey(scheme) && !isOnlyBearer(id, scheme))
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .slice(0, MAX_KEYS);
  const [first] = keys;
  if (!first) return [];

  const uses = context.requirements.filter((requirement) => Object.hasOwn(requirement, first[0]));
  const together = keys.filter(
    ([id]) => id === first[0] || uses.filter((use) => Object.hasOwn(use, id)).length > uses.length / 2,
  );
  const byField = new Map<string, KeyPlace>();
  for (const [id, scheme] of together) {
    const key = keyOf(scheme);
    // A key that can go in a header or in the query is still one key.
    if (id === first[0]) byField.set('api_key', { ...key, field: 'api_key' });
    else if (key.field !== 'api_key' && key.field !== keyOf(first[1]).field) byField.set(key.field, key);
  }
  for (const key of byField.values()) noteFormOf(key, context.notes);
  return [
    {
      scheme: 'API_KEY',
      directions: directionsFor('an API key', first[1], context),
      keys: [...byField.values()],
    },
  ];
}

function noteFormOf({ in: where, name, prefix }: KeyPlace, notes: Notes): void {
  if (!prefix && !isAuthorization({ in: where, name })) return;
  const why = prefix ? 'going by the wording of its scheme' : 'since its scheme shows nothing before it';
  notes.add(
    `The API key is sent as "${name}: ${prefix ?? ''}KEY", ${why}. To change that, set auth to header, key_name to ${name}, and key_prefix.`,
  );
}

function isKey({ type, in: where, name }: JsonObject): boolean {
  return (
    type === 'apiKey' && (where === 'header' || where === 'query') && /^[\w.-]{1,100}$/.test(asText(name))
  );
}

function keyOf(scheme: JsonObject): KeyPlace {
  const name = asText(scheme.name);
  const prefixes = prefixesIn(scheme);
  const prefix = prefixes.find((each) => !isBearer(each)) ?? prefixes[0];
  return {
    field: wordsOf(name).join('_').replace(/^x_/, ''),
    label: isAuthorization(scheme) ? 'API key' : name,
    in: scheme.in === 'header' ? 'header' : 'query',
    name,
    ...(prefix && { prefix }),
  };
}

function isAuthorization({ in: where, name }: JsonObject): boolean {
  return where === 'header' && asText(name).toLowerCase() === 'authorization';
}

/** OpenAPI 2 has no bearer scheme, so its authors declare a key in the Authorization header and say so in words. */
function isBearerDeclaredAsKey(id: string, scheme: JsonObject): boolean {
  return isAuthorization(scheme) && /bearer/i.test(id + asText(scheme.description));
}

/** One scheme may show both forms: "Bearer" for an OAuth token, and another for an API key. */
function isOnlyBearer(id: string, scheme: JsonObject): boolean {
  return isBearerDeclaredAsKey(id, scheme) && prefixesIn(scheme).every(isBearer);
}

function isBearer(prefix: string): boolean {
  return /^bearer $/i.test(prefix);
}

function directionsFor(what: string, scheme: JsonObject, { appName }: Context): string {
  return `Get ${what} from ${appName}. ${plainLineOf(scheme.description, 300)}`.trim();
}
