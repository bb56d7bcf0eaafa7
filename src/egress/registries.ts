import { TAKES_NEW_SESSION, TollgateError } from '../base/errors.ts';
import { isSameSite } from '../base/hosts.ts';
import { decodeFully, isUnder, mayTraverseUp } from './paths.ts';
import { isRegistryName, REGISTRY_HOSTS, REGISTRY_NAMES, type RegistryName } from './registry-hosts.ts';
import type { EgressRequest, Header } from './request.ts';

type Target = Pick<EgressRequest, 'endpoint' | 'path'>;

/** All that a download needs. Any other header could be some registry's way to sign in, so it is dropped. */
const DOWNLOAD_HEADER = /^(accept(-encoding)?|user-agent|cache-control|pragma|range|if-[a-z-]+)$/;
/** What npm and Yarn send when their settings name a token's variable that the sandbox does not have. */
const UNSET_TOKEN = /^(bearer)? *(\$\{[^}]*\}|undefined)?$/i;
const CREDENTIAL_PARAMETER = /[?&;]((access|private|job|auth)[-_]?)?(token|api[-_]?key|password)=/i;
const METHOD_PARAMETER = /[?&;]_method=/i;
/** conda puts its token in the path. */
const CREDENTIAL_PATH = /^\/+t\//;
/** A client is given the address of an index, and the files lie beside that index. */
const INDEX_SUFFIX = /(\/\+?simple|\/index|(\/v3)?\/index\.json)?\/*$/;

/** The URLs below which a registry serves packages. It is given by its name, or by the URL that a client is given. */
export function registryRoots(registry: string): URL[] {
  if (isRegistryName(registry)) return REGISTRY_HOSTS[registry].map((root) => new URL(`https://${root}`));
  const { origin, pathname } = new URL(registry);
  return [new URL(origin + pathname.replace(INDEX_SUFFIX, ''))];
}

export function isWithin({ endpoint, path }: Target, roots: URL[]): boolean {
  return roots.some(
    (root) =>
      isSameSite(endpoint, root) && isUnder(path, root.pathname.replace(/\/$/, '')) && !mayTraverseUp(path),
  );
}

export function publicRegistryOf(target: Target): RegistryName | undefined {
  return REGISTRY_NAMES.find((name) => isWithin(target, registryRoots(name)));
}

/** npm, pnpm and Yarn post the list of packages for an audit at each install, and go on if that is refused. */
export function isAuditRequest(path: string): boolean {
  return /\/-\/npm\/v1\/security\/(advisories\/bulk|audits(\/quick)?)$/.test(path);
}

/** Undefined if the request is a plain, anonymous download. Otherwise it could put data in a stranger's account. */
export function refusalUnlessDownload(request: EgressRequest, name: string): TollgateError | undefined {
  function refusal(cause: string, fix: string): TollgateError {
    const message = `${name} is allowed for downloads only, and this request ${cause}. ${fix} ${TAKES_NEW_SESSION}`;
    // npm prints this header, and not the reply's body.
    const notice = isAuditRequest(request.path) ? {} : { headers: { 'npm-notice': message } };
    return new TollgateError('registry_download_only', message, notice);
  }
  const target = decodeFully(request.target);
  const isRead = ['GET', 'HEAD'].includes(request.method) && !METHOD_PARAMETER.test(target);
  if (!isRead || request.hasBody || request.isWebSocket) {
    return refusal(
      'sends data',
      `To publish, list a secret that is bound to it under secrets, or add "${name}" to network.allow in the environment.`,
    );
  }
  const hasCredential =
    request.headers.some(([header, value]) => header === 'authorization' && !UNSET_TOKEN.test(value)) ||
    CREDENTIAL_PARAMETER.test(target) ||
    CREDENTIAL_PATH.test(target);
  if (!hasCredential) return undefined;
  return refusal(
    'has a credential of its own',
    'Remove it. For private packages, store the token with "tollgate secrets set NAME --host HOST --method GET", list it under secrets, and send its placeholder.',
  );
}

export function downloadHeaders(headers: Header[]): Header[] {
  return headers.filter(([name]) => DOWNLOAD_HEADER.test(name));
}
