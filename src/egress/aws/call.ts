import { TollgateError } from '../../base/errors.ts';
import type { EgressRequest, Header } from '../request.ts';

const ALGORITHM = 'AWS4-HMAC-SHA256';
const CREDENTIAL = /^([\w.-]+)\/\d{8}\/([\w-]*)\/([a-z\d-]+)\/aws4_request$/;
const AUTHORIZATION = /^AWS4-HMAC-SHA256 +Credential=([^\s,]+), *SignedHeaders=([^\s,]+), *Signature=\w+$/;
/** What signs a URL, in versions 4 and 2. */
const SIGNING_PARAMETER =
  /^(x-amz-(algorithm|credential|date|expires|signedheaders|signature|security-token)|awsaccesskeyid)$/i;
const SIGNING_HEADER = /^(authorization|date|x-amz-date|x-amz-security-token)$/;

/** A request that a client signed with SigV4, in a header or as a presigned URL. */
export interface AwsCall {
  keyId: string;
  region: string;
  service: string;
  signedHeaders: string[];
  /** The request without the client's signature. */
  unsigned: EgressRequest;
}

export function isS3(service: string): boolean {
  return /^s3(express|-outposts|-object-lambda)?$/.test(service);
}

export function queryOf({ target, path }: EgressRequest): URLSearchParams {
  return new URLSearchParams(target.slice(path.length));
}

export function headerOf(headers: Header[], wanted: string): string | undefined {
  const values = headers.filter(([name]) => name === wanted).map(([, value]) => value);
  return values.length > 0 ? values.join(',') : undefined;
}

export function unsignable(cause: string): TollgateError {
  return new TollgateError('aws_request_unsignable', `The proxy cannot sign this request. ${cause}`);
}

/** Undefined unless the request has one signature of version 4. */
export function awsCallOf(request: EgressRequest): AwsCall | undefined {
  const authorization = headerOf(request.headers, 'authorization');
  const query = queryOf(request);
  const isPresigned = authorization === undefined && query.get('X-Amz-Algorithm') === ALGORITHM;
  const [, credential, signed] = isPresigned
    ? ['', query.get('X-Amz-Credential'), query.get('X-Amz-SignedHeaders')]
    : (AUTHORIZATION.exec(authorization ?? '') ?? []);
  const [, keyId, region = '', service = ''] = CREDENTIAL.exec(credential ?? '') ?? [];
  if (!keyId) return undefined;

  const headers = request.headers.filter(([name]) => !SIGNING_HEADER.test(name));
  // The proxy signs in a header, so that no reply can hold a URL that works outside the sandbox. A presigned URL of S3
  // has the request's headers among its parameters, so they move back.
  const movesHeaders = isPresigned && isS3(service);
  const kept: string[] = [];
  for (const pair of request.target.slice(request.path.length + 1).split('&')) {
    const [[name, value] = ['', '']] = new URLSearchParams(`?${pair}`);
    if (pair === '' || SIGNING_PARAMETER.test(name)) continue;
    if (movesHeaders && /^x-amz-[\w-]+$/i.test(name) && /^[ -~]*$/.test(value))
      headers.push([name.toLowerCase(), value]);
    else kept.push(pair);
  }
  if (movesHeaders && !headerOf(headers, 'x-amz-content-sha256'))
    headers.push(['x-amz-content-sha256', 'UNSIGNED-PAYLOAD']);
  const target = kept.length > 0 ? `${request.path}?${kept.join('&')}` : request.path;
  return {
    keyId,
    region,
    service,
    signedHeaders: signed?.split(';') ?? [],
    unsigned: { ...request, target, headers },
  };
}
