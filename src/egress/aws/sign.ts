import { hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { type Limits, readBounded } from '../../base/limits.ts';
import { type AwsSigner, awsSigner } from '../../credentials/aws-signer.ts';
import type { Outgoing } from '../forward.ts';
import type { Header } from '../request.ts';
import { type AwsCall, awsCallOf, headerOf, isS3, queryOf, unsignable } from './call.ts';
import { type SignNext, signChunks } from './chunks.ts';
import { mayNameActionInBody, refuseCopyFromOutside, refuseMinting } from './guards.ts';

const PAYLOAD_HEADER = 'x-amz-content-sha256';
/** With these, the signature does not depend on the body's bytes, and the server checks them itself. */
const PASSES_UNREAD = /^([0-9a-f]{64}|UNSIGNED-PAYLOAD|STREAMING-UNSIGNED-PAYLOAD-TRAILER)$/;
const SIGNED_CHUNKS = /^STREAMING-AWS4-HMAC-SHA256-PAYLOAD(-TRAILER)?$/;
/** These can change on the way out. */
const NEVER_SIGNED = /^(accept-encoding|content-length|sec-.*)$/;
const EMPTY_HASH = hash('sha256', '');

/** If the request has the placeholder of AWS credentials, signs it with the real ones. Only exchange.ts may call it. */
export async function signedForAws(outgoing: Outgoing, limits: Limits): Promise<Outgoing> {
  const use = outgoing.uses.find(({ aws }) => aws);
  // The policy may have taken headers out since it read the call.
  const call = use && awsCallOf({ ...outgoing.request, headers: outgoing.headers });
  if (!use || !call) return outgoing;
  const { service, region, unsigned: request } = call;
  const declared = headerOf(request.headers, PAYLOAD_HEADER);
  const hasSignedChunks = SIGNED_CHUNKS.test(declared ?? '');
  if (declared && !hasSignedChunks && !PASSES_UNREAD.test(declared)) {
    throw unsignable(
      `It does not take the payload "${declared.slice(0, 60)}". Send the body whole, or as aws-chunked.`,
    );
  }
  refuseCopyFromOutside(call, use);
  const whole = !declared || mayNameActionInBody(call) ? await wholeBody(outgoing, limits) : undefined;
  refuseMinting(call, use, mayNameActionInBody(call) ? whole : undefined);

  // S3 signs a path as it is sent. Every other service drops its dot segments, and encodes it once more.
  const signer = await awsSigner(use.secret.value, { service, region, uriEscapePath: !isS3(service) });
  const signingDate = new Date();
  const added = await signatureHeaders(signer, call, outgoing, whole, signingDate);
  let body = whole?.length ? whole : outgoing.body;
  if (hasSignedChunks && body) {
    const signNext = chainFrom(added, signer, call, signingDate);
    const chunks = signChunks(Buffer.isBuffer(body) ? [body] : body, signNext, limits, outgoing.memory);
    body = Readable.from(chunks, { objectMode: false });
  }
  return {
    ...outgoing,
    request,
    headers: [...request.headers, ...added],
    body: whole?.length === 0 ? null : body,
  };
}

async function wholeBody({ body, memory }: Outgoing, limits: Limits): Promise<Buffer> {
  if (!body || Buffer.isBuffer(body)) return body ?? Buffer.alloc(0);
  return readBounded(
    memory.counted(body),
    'A request that must be read to be signed',
    limits,
    'request_bytes',
  );
}

/** The headers that the signature adds. It covers those that the client signed, and all of AWS's own. */
async function signatureHeaders(
  signer: AwsSigner,
  { unsigned: request, signedHeaders }: AwsCall,
  { upstream }: Outgoing,
  body: Buffer | undefined,
  signingDate: Date,
): Promise<Header[]> {
  const { host, hostname, protocol } = new URL(upstream.origin);
  const covered = request.headers
    .filter(
      ([name]) => (name.startsWith('x-amz-') || signedHeaders.includes(name)) && !NEVER_SIGNED.test(name),
    )
    .map(([name]) => [name, headerOf(request.headers, name)]);
  const given = { ...Object.fromEntries(covered), host };
  const parameters = queryOf(request);
  const query = Object.fromEntries([...parameters.keys()].map((name) => [name, parameters.getAll(name)]));
  const { method, path } = request;
  const { headers } = await signer.sign(
    { method, protocol, hostname, path, query, headers: given, body },
    { signingDate },
  );
  return Object.entries(headers).filter(([name]) => !Object.hasOwn(given, name));
}

/** Each chunk's signature covers the one before it, and the first covers the request's. */
function chainFrom(
  added: Header[],
  signer: AwsSigner,
  { region, service }: AwsCall,
  signingDate: Date,
): SignNext {
  const time = headerOf(added, 'x-amz-date') ?? '';
  const scope = `${time.slice(0, 8)}/${region}/${service}/aws4_request`;
  let previous = headerOf(added, 'authorization')?.slice(-64) ?? '';
  return async (kind, sha256) => {
    const hashes = kind === 'PAYLOAD' ? [EMPTY_HASH, sha256] : [sha256];
    previous = await signer.sign([`AWS4-HMAC-SHA256-${kind}`, time, scope, previous, ...hashes].join('\n'), {
      signingDate,
    });
    return previous;
  };
}
