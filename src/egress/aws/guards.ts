import { TollgateError } from '../../base/errors.ts';
import type { Use } from '../bound-secrets.ts';
import { decodeFully, mayTraverseUp, normalizeLoosely } from '../paths.ts';
import { type AwsCall, headerOf, isS3, queryOf, unsignable } from './call.ts';

/** Most other actions of STS and IAM give out credentials, or a way to get some. */
const HARMLESS_IDENTITY_ACTION =
  /^(GetCallerIdentity|DecodeAuthorizationMessage|(List|Simulate)\w+|Get(?!\w*(Token|Credentials))\w+)$/i;
/** How other services name what gives out a credential, such as ECR's GetAuthorizationToken. */
const MINTING_ACTION =
  /^(assume|authorizationtoken$|(get|create|generate)\w*(credentials?|token|accesskey|apikey)((for|with)\w+)?$)/i;
/** S3's access grants, and the admin API of MinIO. */
const MINTING_S3_PATH = /^\/(v20180820\/accessgrantsinstance\/dataaccess|minio\/admin)(\/|$)/;
/** A host that starts with its bucket's name: at AWS and the many that copy its names, then R2, Spaces and Google. */
const VIRTUAL_HOST =
  /^.+\.(s3[.-].+\..+|[\da-f]{32}\.(?:\w+\.)?r2\.cloudflarestorage\.com|\w+\.digitaloceanspaces\.com|storage\.googleapis\.com)$/;
const COPY_SOURCE = 'x-amz-copy-source';

/**
 * Whether the action may be named in the body. Other servers than AWS's take those of STS and IAM at S3's root, and a
 * service that takes forms may do so at any path.
 */
export function mayNameActionInBody({ service, unsigned }: AwsCall): boolean {
  const isAtRoot = normalizeLoosely(unsigned.path) === '' || mayTraverseUp(unsigned.path);
  const isForm = /x-www-form-urlencoded/i.test(headerOf(unsigned.headers, 'content-type') ?? '');
  const isFormOfAws = isForm && !isS3(service) && service !== 'execute-api';
  return service === 'sts' || service === 'iam' || (unsigned.method === 'POST' && (isAtRoot || isFormOfAws));
}

/** A reply that held new credentials would put real ones in the sandbox. `body` is there if `mayNameActionInBody`. */
export function refuseMinting(call: AwsCall, { secret, scopes }: Use, body: Buffer | undefined): void {
  if (scopes.some(({ binding }) => binding.aws?.allow_minting)) return;
  const action = mintingActionOf(call, body);
  if (action === undefined) return;
  throw new TollgateError(
    'aws_minting_refused',
    `${call.service}:${action.slice(0, 60)} could give this sandbox real credentials, so the proxy does not sign it. To allow that, set the secret again with all its bindings: tollgate secrets set ${secret.name} --aws --allow-minting --host HOST`,
  );
}

function mintingActionOf({ service, unsigned }: AwsCall, body: Buffer | undefined): string | undefined {
  const { headers, path } = unsigned;
  const query = queryOf(unsigned);
  const type = headerOf(headers, 'content-type') ?? '';
  const isOpaque =
    headerOf(headers, 'content-encoding') !== undefined || /multipart|charset=(?!"?utf-8)/i.test(type);
  const form = /json|cbor/i.test(type) && !/form/i.test(type) ? '' : (body?.toString('latin1') ?? '');
  const named = decodeFully(`${unsigned.target}&${form}`).matchAll(/[?&;]\s*action\s*=([^&;]*)/gi);
  const targets = headerOf(headers, 'x-amz-target')?.split(',') ?? [];
  const actions = [
    ...Array.from(named, ([, name = '']) => name),
    ...targets.map((name) => name.replace(/.*\./, '')),
  ];

  if (service === 'sts' || service === 'iam' || isS3(service)) {
    if (body?.length && isOpaque) return 'an encoded request';
    const other = actions.find((name) => !HARMLESS_IDENTITY_ACTION.test(name));
    if (!isS3(service)) return actions.length === 0 ? 'a request with no action' : other;
    if ([...query.keys()].some((name) => name.toLowerCase() === 'session')) return 'CreateSession';
    return other ?? MINTING_S3_PATH.exec(normalizeLoosely(path))?.[1];
  }
  if (body?.length && /multipart/i.test(type)) return 'an encoded request';
  // API Gateway's paths are the user's own.
  const inPath = service === 'execute-api' ? '' : normalizeLoosely(path).replace(/.*\/|-/g, '');
  return [...actions, inPath].find((name) => MINTING_ACTION.test(name.trim()));
}

/** S3 copies from whatever a header names, which must lie inside the bindings as a download would. */
export function refuseCopyFromOutside({ unsigned, service, region }: AwsCall, { secret }: Use): void {
  if ([...queryOf(unsigned).keys()].some((name) => name.toLowerCase() === COPY_SOURCE))
    throw unsignable(`Send ${COPY_SOURCE} as a header, where it can be checked.`);
  const source = headerOf(unsigned.headers, COPY_SOURCE);
  if (source === undefined) return;
  const path = source
    .replace(/\?versionId=[^/]*$/, '')
    .replace(/%2f/gi, '/')
    .replace(/^\/?/, '/');
  const [, bucket = '', key = ''] = /^\/([^/]*)(.*)$/.exec(path) ?? [];
  const { endpoint } = unsigned;
  const [, shared] = VIRTUAL_HOST.exec(endpoint.host) ?? [];
  const isInside = secret.scopes.some(
    (scope) =>
      scope.signs(service, region) &&
      !(scope.limitsPath && (mayTraverseUp(path) || path.includes(','))) &&
      (shared
        ? scope.covers({ ...endpoint, host: `${bucket}.${shared}` }, 'GET', key)
        : scope.covers(endpoint, 'GET', path)),
  );
  if (isInside) return;
  throw new TollgateError(
    'placeholder_out_of_scope',
    `The source of this copy is outside the bindings of ${secret.name}.`,
  );
}
