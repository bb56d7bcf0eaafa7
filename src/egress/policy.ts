import { TollgateError } from '../base/errors.ts';
import { type Endpoint, formatEndpoint, hostMatcher } from '../base/hosts.ts';
import { Scrubber } from '../base/scrubber.ts';
import type { Secret } from '../base/secret.ts';
import { type Binding, describeBinding, type Scope, scopeOf } from './bindings.ts';
import { decodeFully, mayClimb } from './paths.ts';
import { isOnlyPlaceholder, placeholdersIn, unwrap } from './placeholders.ts';
import type { EgressRequest, Header } from './request.ts';

/** Tollgate's own servers have names under this domain, which no allow list or user's secret can reach. */
export const BUILT_IN_DOMAIN = 'tollgate.internal';

const USUAL_CREDENTIAL_HEADERS = ['authorization', 'x-api-key'];
const METHOD_OVERRIDE = /^x-(http-)?method(-override)?$/;
/** Below this length, a value also turns up in ordinary text. */
const DISTINCTIVE_LENGTH = 8;

export interface Credential {
  /** For messages. */
  name: string;
  placeholder: string;
  value: Secret;
  bindings: Binding[];
  isBuiltIn?: boolean;
}

export interface Verdict {
  /** With real values in them. */
  headers: Header[];
  /** `anyPublic`: only "*" allows the host, so it must not be private. */
  route: 'builtIn' | 'named' | 'anyPublic';
  scrubber: Scrubber;
}

interface Grant extends Credential {
  scopes: Scope[];
}

interface Use {
  grant: Grant;
  /** Those of the grant's scopes that the request falls in. Never empty. */
  scopes: Scope[];
}

/** What one sandbox may send, and where its placeholders become real. It does no I/O. */
export class EgressPolicy {
  readonly #allowsAnyPublic: boolean;
  readonly #allowed: ((endpoint: Endpoint) => boolean)[];
  readonly #grants: Grant[];
  readonly #scrubber: Scrubber;

  constructor(allow: string[], credentials: Credential[]) {
    this.#allowsAnyPublic = allow.includes('*');
    this.#allowed = allow.map((pattern) => hostMatcher(pattern, [80, 443]));
    this.#grants = credentials.map((credential) => ({
      ...credential,
      scopes: credential.bindings.map(scopeOf),
    }));
    this.#scrubber = scrubberFor(this.#grants.filter(isDistinctive));
  }

  /** Throws the refusal, if the request may not go. `isListedPrivate`: the host is in `outbound.allow_private`. */
  judge(request: EgressRequest, isListedPrivate: boolean): Verdict {
    const uses = this.#usesOfPlaceholders(request, request.isTls || isListedPrivate);
    if (request.otherHost !== undefined) {
      throw new TollgateError(
        'host_mismatch',
        `The connection is to ${formatEndpoint(request.endpoint)} but the request names ${request.otherHost}. ` +
          'The CONNECT target, the TLS server name and the Host header must agree; no setting changes that.',
      );
    }
    for (const use of uses) refuseAmbiguity(request, use);
    const bound = this.#grants.flatMap((grant) => scopesFor(request, grant));
    const route = this.#route(request, uses, bound, isListedPrivate);
    // A host that knows a secret could be asked for it in pieces too small to recognise.
    const headers = request.headers.filter(([name]) => name !== 'range' || bound.length === 0);

    // A short secret is looked for only in the reply to a request that carried it.
    const shortOnes = uses.map(({ grant }) => grant).filter((grant) => !isDistinctive(grant));
    const scrubber =
      shortOnes.length > 0
        ? scrubberFor([...this.#grants.filter(isDistinctive), ...shortOnes])
        : this.#scrubber;
    return { headers: headers.map((header) => swap(header, uses)), route, scrubber };
  }

  #usesOfPlaceholders(request: EgressRequest, isProtected: boolean): Use[] {
    const elsewhere = [
      request.endpoint.host,
      request.otherHost,
      decodeFully(request.target),
      ...request.headers.map(([name]) => name),
    ];
    const [stray] = placeholdersIn(elsewhere.join(' '));
    if (stray) throw outOfScope(this.#grantOf(stray), "in a URL or in a header's name");

    return request.headers.flatMap(([name, value]) =>
      placeholdersIn(`${value} ${unwrap(value).text}`).map((placeholder) => {
        const grant = this.#grantOf(placeholder);
        const scopes = scopesFor(request, grant).filter(({ header }) => header === name);
        if (scopes.length === 0) {
          throw outOfScope(
            grant,
            `in header ${name} of ${request.method} ${formatEndpoint(request.endpoint)}${request.path}`,
          );
        }
        if (!isProtected) {
          throw outOfScope(
            grant,
            'over plain HTTP, unless the operator lists the host under outbound.allow_private',
          );
        }
        return { grant, scopes };
      }),
    );
  }

  #grantOf(placeholder: string): Grant {
    const grant = this.#grants.find((each) => each.placeholder === placeholder);
    if (grant) return grant;
    throw new TollgateError(
      'placeholder_out_of_scope',
      "The request carries a placeholder that is not this session's, or whose secret was deleted. " +
        'A session has its own for each name under "secrets" in its environment.',
    );
  }

  #route(
    { endpoint, headers }: EgressRequest,
    uses: Use[],
    bound: Scope[],
    isListedPrivate: boolean,
  ): Verdict['route'] {
    const isBuiltIn = isBuiltInHost(endpoint.host);
    if (!isBuiltIn && this.#allowed.some((matches) => matches(endpoint))) return 'named';

    // A binding opens its host only to its own placeholder: with someone else's key, an agent could send data to them.
    const credentialHeaders = [...USUAL_CREDENTIAL_HEADERS, ...bound.map(({ header }) => header)];
    const bringsOwnKey = headers.some(
      ([name, value]) => credentialHeaders.includes(name) && value !== '' && !isOnlyPlaceholder(value),
    );
    if (uses.length > 0 && !bringsOwnKey) return isBuiltIn ? 'builtIn' : 'named';
    // "*" cannot reach a private host, and must not keep git from being challenged for one that a binding does.
    if (!isBuiltIn && this.#allowsAnyPublic && !(isListedPrivate && bound.length > 0)) return 'anyPublic';

    if (bound.length > 0 && !bringsOwnKey) {
      // git sends its credential only after it has been asked in this way.
      throw new TollgateError(
        'credentials_required',
        `${endpoint.host} is reachable only with this session's placeholder for it. Send that.`,
        {
          headers: { 'www-authenticate': 'Basic realm="Tollgate"' },
        },
      );
    }
    throw hostNotAllowed(endpoint, bound.length > 0);
  }
}

function isBuiltInHost(host: string): boolean {
  return `.${host}`.endsWith(`.${BUILT_IN_DOMAIN}`);
}

function scopesFor({ endpoint, method, path }: EgressRequest, grant: Grant): Scope[] {
  if (isBuiltInHost(endpoint.host) && !grant.isBuiltIn) return [];
  return grant.scopes.filter((scope) => scope.covers(endpoint, method, path));
}

/** The server must read the same path and method that were checked here. */
function refuseAmbiguity(request: EgressRequest, { grant, scopes }: Use): void {
  const climbs = mayClimb(request.path);
  const certain = scopes.filter(({ limitsPath }) => !(limitsPath && climbs));
  if (certain.length === 0) {
    throw new TollgateError(
      'ambiguous_path',
      `The path has a ".." part, so it could lead outside the binding of ${grant.name}. Send the path that you mean.`,
    );
  }
  const override = request.headers.find(([name]) => METHOD_OVERRIDE.test(name));
  if (override && certain.every(({ limitsMethods }) => limitsMethods)) {
    throw outOfScope(grant, `with a ${override[0]} header`);
  }
}

function swap([name, value]: Header, uses: Use[]): Header {
  const { text, wrap } = unwrap(value);
  const real = uses.reduce(
    (sofar, { grant }) => sofar.replaceAll(grant.placeholder, () => grant.value.reveal()),
    text,
  );
  return [name, real === text ? value : wrap(real)];
}

function isDistinctive({ value }: Credential): boolean {
  return value.reveal().length >= DISTINCTIVE_LENGTH;
}

function scrubberFor(credentials: Credential[]): Scrubber {
  return new Scrubber(credentials.map(({ value, placeholder }) => ({ secret: value, standIn: placeholder })));
}

function outOfScope({ name, bindings, isBuiltIn }: Grant, where: string): TollgateError {
  const boundTo = bindings.map(describeBinding).join(', ') || 'nothing';
  const fix = isBuiltIn
    ? ''
    : ` To change that, set the secret again with other bindings: tollgate secrets set ${name} --host HOST`;
  return new TollgateError(
    'placeholder_out_of_scope',
    `The placeholder for ${name} may not be sent ${where}. It is bound to ${boundTo}.${fix}`,
  );
}

function hostNotAllowed(endpoint: Endpoint, isBound: boolean): TollgateError {
  const name = [80, 443].includes(endpoint.port) ? endpoint.host : formatEndpoint(endpoint);
  const cause = isBound
    ? `${name} is reachable with this session's placeholder, and with no other key.`
    : `This session may not make that request to ${name}.`;
  const fix = isBuiltInHost(endpoint.host)
    ? 'Use the URL and the header in ~/.mcp.json.'
    : `To allow it, add "${name}" to network.allow in the environment.`;
  return new TollgateError('host_not_allowed', `${cause} ${fix}`);
}
