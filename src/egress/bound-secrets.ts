import { TAKES_NEW_SESSION, TollgateError } from '../base/errors.ts';
import { type Endpoint, formatEndpoint } from '../base/hosts.ts';
import { partsOf, sessionTokenInHex } from '../credentials/aws.ts';
import { Scrubber } from '../credentials/scrubber/scrubber.ts';
import type { Secret } from '../credentials/secret.ts';
import { type AwsCall, awsCallOf, isS3 } from './aws/call.ts';
import { type Binding, describeBinding, isBuiltInHost, type Scope, scopeOf } from './bindings.ts';
import { decodeFully, mayTraverseUp } from './paths.ts';
import { marksIn, unwrap } from './placeholders.ts';
import type { EgressRequest } from './request.ts';
import { isInItsPlace } from './url-places.ts';

/** Some frameworks let these override a request's method or path. CGI reads "_" in a header's name as "-". */
const METHOD_HEADER = /^x[-_](http[-_])?method([-_]override)?$/;
const METHOD_PARAMETER = /[?&;](_method|\$httpMethod)=/i;
const PATH_HEADER = /^x[-_](original|rewrite)[-_]ur[il]$/;
/** Below this length, a value also turns up in ordinary text. */
const DISTINCTIVE_LENGTH = 8;

export interface BoundSecret {
  /** For messages and the audit log. */
  name: string;
  placeholder: string;
  value: Secret;
  /** The secret's values before a rotation. They are scrubbed, and never sent. */
  formerValues?: Secret[];
  bindings: Binding[];
  /** Set if the placeholder is an MCP server's, and so is bound to that server's URL. */
  mcpServer?: string;
  /** Set if it is the token of a connected account. */
  accountId?: string | undefined;
  /** Tells in a refusal where the placeholder may go, in place of a list of its bindings. */
  explanation?: string;
  /** Only a built-in secret reaches the names under tollgate.internal. */
  isBuiltIn?: boolean;
}

interface ScopedSecret extends BoundSecret {
  scopes: Scope[];
}

/** One placeholder in one place of a request: a header, the URL, or a signature. */
export interface Use {
  secret: ScopedSecret;
  header?: string;
  url?: 'query' | 'path';
  aws?: AwsCall;
  /** The secret's scopes that cover the request. Never empty. */
  scopes: Scope[];
}

/** One sandbox's placeholders: where each may go, and what it becomes there. */
export class BoundSecrets {
  readonly #secrets: ScopedSecret[];
  readonly #scrubber: Scrubber;
  readonly #s3Scrubbers = new Map<ScopedSecret, Scrubber>();
  readonly #hasAwsCredentials: boolean;

  constructor(secrets: BoundSecret[]) {
    this.#secrets = secrets.map((secret) => ({
      ...secret,
      scopes: secret.bindings.map(scopeOf),
    }));
    this.#scrubber = scrubberOf(this.#secrets, []);
    this.#hasAwsCredentials = secrets.some(isForAws);
  }

  bindsHost(endpoint: Endpoint): boolean {
    return this.#secrets.some(({ scopes }) => scopes.some((scope) => scope.coversHost(endpoint)));
  }

  /** Whether the host is sent some secret's value. AWS gets only signatures, in place of a secret key. */
  revealsTo(endpoint: Endpoint): boolean {
    return this.#secrets.some(({ scopes }) =>
      scopes.some((scope) => !scope.binding.aws && scope.coversHost(endpoint)),
    );
  }

  /** The scopes that cover the request, whether or not it carries their placeholders. */
  scopesFor(request: EgressRequest): Scope[] {
    return this.#secrets.flatMap((secret) => scopesFor(request, secret));
  }

  /** Throws unless every placeholder in the request is inside its binding. */
  usesIn(request: EgressRequest, isProtected: boolean): Use[] {
    const signed = this.#useInSignature(request);
    const rest = signed?.aws?.unsigned ?? request;
    const names = `${rest.endpoint.host} ${rest.otherHost} ${rest.headers.map(([name]) => name)}`;
    const [stray] = marksIn(names);
    if (stray)
      throw outOfScope(this.#secretOf(stray, names), "in a host's or a header's name", 'Send it as a value.');

    const others = [...this.#usesInUrl(rest), ...this.#usesInHeaders(rest)];
    const [other] = others;
    if (signed && other) throw outOfScope(other.secret, 'in a request that is signed for AWS', 'Remove it.');
    const uses = signed ? [signed] : others;
    if (uses[0] && !isProtected) {
      throw outOfScope(
        uses[0].secret,
        'over plain HTTP',
        'Use https, or have the operator list the host under outbound.allow_private and restart the server.',
      );
    }
    return uses;
  }

  /** A short secret is looked for only in the reply to a request that carried it. */
  scrubberFor(uses: Use[]): Scrubber {
    const [first] = uses;
    if (first?.aws && isS3(first.aws.service)) return this.#scrubberForS3(first.secret);
    const short = uses.map(({ secret }) => secret).filter(({ value }) => !isDistinctive(value));
    return short.length > 0 ? scrubberOf(this.#secrets, short) : this.#scrubber;
  }

  #scrubberForS3(secret: ScopedSecret): Scrubber {
    const known = this.#s3Scrubbers.get(secret);
    if (known) return known;
    const inHex = sessionTokenInHex(secret.value).map((token) => ({
      secret: token,
      standIn: secret.placeholder,
    }));
    const scrubber = this.#scrubber.and(new Scrubber(inHex));
    this.#s3Scrubbers.set(secret, scrubber);
    return scrubber;
  }

  #useInSignature(request: EgressRequest): Use | undefined {
    const aws = this.#hasAwsCredentials ? awsCallOf(request) : undefined;
    const [mark] = marksIn(aws?.keyId ?? '');
    if (!aws || !mark) return undefined;
    const { service, region, keyId } = aws;
    const secret = this.#secretOf(mark, keyId);
    const scopes = scopesFor(request, secret).filter((scope) => scope.signs(service, region));
    if (scopes.length > 0) return { secret, aws, scopes };
    const where = `in a signature for ${service} in ${region} of ${describeRequest(request)}`;
    throw outOfScope(secret, where, howToRebind(secret, request.endpoint, ' --aws'));
  }

  #usesInUrl(request: EgressRequest): Use[] {
    const target = decodeFully(request.target);
    return marksIn(target).map((mark) => {
      const secret = this.#secretOf(mark, target);
      const { placeholder } = secret;
      const url = request.path.includes(placeholder) ? 'path' : 'query';
      const scopes = scopesFor(request, secret).filter(({ binding }) =>
        isInItsPlace(request, placeholder, binding),
      );
      if (scopes.length > 0) return { secret, url, scopes };
      const flags = url === 'path' ? ' --in-path --path WHAT_COMES_BEFORE_IT' : ' --query NAME';
      throw outOfScope(
        secret,
        `at that place in a URL of ${formatEndpoint(request.endpoint)}`,
        howToRebind(secret, request.endpoint, flags),
      );
    });
  }

  #usesInHeaders(request: EgressRequest): Use[] {
    return request.headers.flatMap(([header, value]) => {
      const { text } = unwrap(value);
      const readings = text === value ? value : `${value} ${text}`;
      return marksIn(readings).map((mark) => {
        const secret = this.#secretOf(mark, readings);
        const scopes = scopesFor(request, secret).filter((scope) => scope.header === header);
        if (scopes.length > 0) return { secret, header, scopes };
        const flags = header === 'authorization' ? '' : ' --header NAME';
        throw outOfScope(
          secret,
          `in header ${header} of ${describeRequest(request)}`,
          howToRebind(secret, request.endpoint, flags),
        );
      });
    });
  }

  #secretOf(mark: string, text: string): ScopedSecret {
    const secret = this.#secrets.find(({ placeholder }) => placeholder.includes(mark));
    if (secret && text.includes(secret.placeholder)) return secret;
    throw new TollgateError(
      'placeholder_out_of_scope',
      "The request carries a placeholder that is not this session's, is not whole, or whose secret was deleted. " +
        'A deleted secret works here again once it is stored again. ' +
        `A session has its own placeholder for each name under "secrets" in its environment. ${TAKES_NEW_SESSION}`,
    );
  }
}

/** Throws if the server could read another path or method than the ones that were checked here. */
export function refuseAmbiguity(request: EgressRequest, { secret, scopes }: Use): void {
  const unambiguous = scopes.filter(({ limitsPath }) => !(limitsPath && mayTraverseUp(request.path)));
  if (unambiguous.length === 0) {
    throw new TollgateError(
      'ambiguous_path',
      `The path has a ".." part, so it could lead outside the binding of ${secret.name}. Send the path that you mean.`,
    );
  }
  function refuseHeader(override: RegExp): void {
    const [name] = request.headers.find(([other]) => override.test(other)) ?? [];
    if (name) throw outOfScope(secret, `with a ${name} header`, 'Remove that header.');
  }
  if (unambiguous.every(({ limitsPath }) => limitsPath)) refuseHeader(PATH_HEADER);
  if (!unambiguous.every(({ limitsMethods }) => limitsMethods)) return;
  refuseHeader(METHOD_HEADER);
  const [, parameter] = METHOD_PARAMETER.exec(decodeFully(request.target)) ?? [];
  if (parameter) throw outOfScope(secret, `with a ${parameter} parameter`, 'Remove that parameter.');
}

function scopesFor({ endpoint, method, path }: EgressRequest, secret: ScopedSecret): Scope[] {
  if (isBuiltInHost(endpoint.host) && !secret.isBuiltIn) return [];
  return secret.scopes.filter((scope) => scope.covers(endpoint, method, path));
}

function isForAws({ bindings }: BoundSecret): boolean {
  return bindings.some(({ aws }) => aws);
}

function describeRequest({ method, endpoint, path }: EgressRequest): string {
  return `${method} ${formatEndpoint(endpoint)}${path}`;
}

function isDistinctive(value: Secret): boolean {
  return value.length >= DISTINCTIVE_LENGTH;
}

function scrubberOf(secrets: ScopedSecret[], evenIfShort: ScopedSecret[]): Scrubber {
  return new Scrubber(
    secrets.flatMap((secret) =>
      [secret.value, ...(secret.formerValues ?? [])]
        .flatMap(partsOf)
        .filter((value) => isDistinctive(value) || evenIfShort.includes(secret))
        .map((value) => ({ secret: value, standIn: secret.placeholder })),
    ),
  );
}

function outOfScope(
  { name, bindings, mcpServer, explanation }: ScopedSecret,
  where: string,
  fix: string,
): TollgateError {
  const owner = mcpServer ? `the MCP server "${mcpServer}"` : name;
  const boundTo = bindings.map(describeBinding).join(', ') || 'nothing';
  return new TollgateError(
    'placeholder_out_of_scope',
    `The placeholder for ${owner} may not be sent ${where}. ${explanation ?? `It is bound to ${boundTo}. ${fix}`}`.trim(),
  );
}

/** A person must type the host: an agent chose `endpoint`, and a ready command would send the real value there. */
function howToRebind(secret: ScopedSecret, endpoint: Endpoint, placeFlags: string): string {
  const { name, mcpServer, isBuiltIn } = secret;
  if (isForAws(secret) && placeFlags !== ' --aws') {
    return 'Use it only as the key id of a Signature Version 4. The proxy signs neither version 2 nor 4A.';
  }
  if (isBuiltIn || isBuiltInHost(endpoint.host)) return '';
  if (mcpServer)
    return `To change that, edit its url or header under mcp_servers in the environment. ${TAKES_NEW_SESSION}`;
  const flags = `--host HOST${endpoint.port === 443 ? '' : ':PORT'}${placeFlags}`;
  return `To change that, set the secret again with all the bindings that it should have, which this session gets at once: tollgate secrets set ${name} ${flags}`;
}
