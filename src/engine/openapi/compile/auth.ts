import type { JsonObject } from '../../../base/json.ts';
import type { AuthMethod, KeyPlace } from '../../toolkit/auth.ts';
import { asList, asObject, asText, mapValues } from '../json.ts';
import { plainLineOf, wordsOf } from '../prose.ts';
import { resolveIfAble } from './references.ts';

const BEST_FIRST = ['OAUTH2', 'BEARER_TOKEN', 'API_KEY', 'BASIC', 'S2S_OAUTH2'];
const MAX_SCOPES = 100;
const MAX_SCOPES_OF_A_TOOL = 10;
const MAX_KEYS = 10;

interface Context {
  appName: string;
  baseUrl: string;
  /** Every security requirement of the description: each names the schemes that are sent together. */
  requirements: JsonObject[];
  notes: Set<string>;
}

/** The ways to connect that a description's security schemes allow: one for each of our schemes at most. */
export function authOf(document: JsonObject, context: Context): AuthMethod[] {
  const schemes = mapValues(asObject(asObject(document.components).securitySchemes), (scheme) =>
    resolveIfAble(document, scheme),
  );
  const methods = Object.entries(schemes).flatMap(([id, scheme]) => {
    const found = methodsOf(id, scheme, context);
    if (found.length === 0 && !isKey(scheme)) {
      context.notes.add(
        `The security scheme ${JSON.stringify(id.slice(0, 100))} is of a kind that is not supported.`,
      );
    }
    return found;
  });
  methods.push(...keyMethod(schemes, context));
  const best = BEST_FIRST.flatMap((scheme) => methods.find((method) => method.scheme === scheme) ?? []);
  return best.length > 0 ? best : [{ scheme: 'NO_AUTH' }];
}

/** The places where the description says that a key can go, so that none of them becomes an argument. */
export function keyPlacesOf(document: JsonObject): KeyPlace[] {
  return Object.values(asObject(asObject(document.components).securitySchemes))
    .map((scheme) => resolveIfAble(document, scheme))
    .filter(isKey)
    .map(keyOf);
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

/** Picks the likeliest API key, and any that always go with it. Some descriptions list other headers, such as Sudo. */
function keyMethod(schemes: Record<string, JsonObject>, context: Context): AuthMethod[] {
  const rank = (scheme: JsonObject): number =>
    (/auth|key|token/i.test(asText(scheme.name)) ? 0 : 2) + (scheme.in === 'header' ? 0 : 1);
  const keys = Object.entries(schemes)
    .filter(([id, scheme]) => isKey(scheme) && !isBearerDeclaredAsKey(id, scheme))
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .slice(0, MAX_KEYS);
  const [first] = keys;
  if (!first) return [];

  const uses = context.requirements.filter((requirement) => Object.hasOwn(requirement, first[0]));
  const together = keys.filter(
    ([id]) => id === first[0] || (uses.length > 0 && uses.every((use) => Object.hasOwn(use, id))),
  );
  const byField = new Map<string, KeyPlace>();
  for (const [id, scheme] of together) {
    const key = keyOf(scheme);
    // A key that can go in a header or in the query is still one key.
    if (id === first[0]) byField.set('api_key', { ...key, field: 'api_key' });
    else if (key.field !== 'api_key' && key.field !== keyOf(first[1]).field) byField.set(key.field, key);
  }
  return [
    {
      scheme: 'API_KEY',
      directions: directionsFor('an API key', first[1], context),
      keys: [...byField.values()],
    },
  ];
}

function isKey({ type, in: where, name }: JsonObject): boolean {
  return (
    type === 'apiKey' && (where === 'header' || where === 'query') && /^[\w.-]{1,100}$/.test(asText(name))
  );
}

function keyOf(scheme: JsonObject): KeyPlace {
  const name = asText(scheme.name);
  const hint = plainLineOf(scheme.description, 1000);
  const [, word] = /(?:["'`]|authorization: ?)(token|key|apikey)(?: [^"'`]*)?["'`]/i.exec(hint) ?? [];
  return {
    field: wordsOf(name).join('_').replace(/^x_/, ''),
    label: isAuthorization(scheme) ? 'API key' : name,
    in: scheme.in === 'header' ? 'header' : 'query',
    name,
    ...(word && isAuthorization(scheme) && { prefix: `${word} ` }),
  };
}

function isAuthorization({ in: where, name }: JsonObject): boolean {
  return where === 'header' && asText(name).toLowerCase() === 'authorization';
}

/** OpenAPI 2 has no bearer scheme, so its authors declare a key in the Authorization header and say so in words. */
function isBearerDeclaredAsKey(id: string, scheme: JsonObject): boolean {
  return isAuthorization(scheme) && /bearer/i.test(id + asText(scheme.description));
}

function directionsFor(what: string, scheme: JsonObject, { appName }: Context): string {
  return `Get ${what} from ${appName}. ${plainLineOf(scheme.description, 300)}`.trim();
}
