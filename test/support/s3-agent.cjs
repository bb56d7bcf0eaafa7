// Runs in a sandbox, with the AWS SDK and whatever credentials its variables hold. Prints how each call went.
const { hash, randomBytes } = require('node:crypto');
const https = require('node:https');
const { Readable } = require('node:stream');
const { crc32 } = require('node:zlib');
const { S3, GetObjectCommand, PutObjectCommand } = require('@aws-sdk/client-s3');
const { getSignedUrl } = require('@aws-sdk/s3-request-presigner');

const endpoint = 'https://s3.example.com';
const options = {
  endpoint,
  region: 'us-east-1',
  forcePathStyle: true,
  maxAttempts: 1,
  requestHandler: { httpsAgent: https.globalAgent },
};
const s3 = new S3(options);
const Bucket = 'files';
const data = randomBytes(3_000_000);

async function isStored(Key, wanted = data) {
  const { Body } = await s3.getObject({ Bucket, Key });
  return hash('sha256', await Body.transformToByteArray()) === hash('sha256', wanted);
}

async function put(Key, Body, more) {
  await s3.putObject({ Bucket, Key, Body, ...more });
  return isStored(Key, Buffer.isBuffer(Body) ? Body : data);
}

/** As the SDKs for Java and Go can send it, which this one cannot. The signatures are stand-ins, as any would be. */
async function putInSignedChunks(Key, hasTrailer) {
  const signature = '0'.repeat(64);
  const chunk = (bytes) => [
    `${bytes.length.toString(16)};chunk-signature=${signature}\r\n`,
    bytes,
    bytes.length ? '\r\n' : '',
  ];
  const checksum = Buffer.from(crc32(data).toString(16).padStart(8, '0'), 'hex').toString('base64');
  const trailer = hasTrailer
    ? `x-amz-checksum-crc32:${checksum}\r\nx-amz-trailer-signature:${signature}\r\n`
    : '';
  const chunks = Array.from({ length: 30 }, (_, at) => data.subarray(at * 100_000, (at + 1) * 100_000));
  const reply = await fetch(`${endpoint}/${Bucket}/${Key}`, {
    method: 'PUT',
    headers: {
      authorization: `AWS4-HMAC-SHA256 Credential=${process.env.AWS_ACCESS_KEY_ID}/20300101/us-east-1/s3/aws4_request,SignedHeaders=content-encoding;host,Signature=${signature}`,
      'content-encoding': 'aws-chunked',
      'x-amz-content-sha256': `STREAMING-AWS4-HMAC-SHA256-PAYLOAD${hasTrailer ? '-TRAILER' : ''}`,
      'x-amz-decoded-content-length': data.length,
      ...(hasTrailer && { 'x-amz-trailer': 'x-amz-checksum-crc32' }),
    },
    body: new Blob([...[...chunks, Buffer.alloc(0)].flatMap(chunk), trailer, '\r\n']),
  });
  return reply.ok ? isStored(Key) : reply.text();
}

const ODD_KEY = "a b/ü+(1)=&'%41*.txt";

const calls = {
  bucket: async () => Boolean(await s3.createBucket({ Bucket })),
  signed: () => put('signed', data),
  oddKey: () => put(ODD_KEY, Buffer.from('text'), { Metadata: { note: 'two  words' } }),
  unsignedWithTrailer: () => put('streamed', Readable.from([data]), { ContentLength: data.length }),
  signedChunks: () => putInSignedChunks('chunks', false),
  signedChunksWithTrailer: () => putInSignedChunks('trailer', true),
  listed: async () => (await s3.listObjectsV2({ Bucket, Prefix: 'a b/ü+' })).Contents[0].Key === ODD_KEY,
  async range() {
    const { Body } = await s3.getObject({ Bucket, Key: 'signed', Range: 'bytes=10-19' });
    return data.subarray(10, 20).equals(await Body.transformToByteArray());
  },
  async multipart() {
    const upload = { Bucket, Key: 'parts' };
    upload.UploadId = (await s3.createMultipartUpload(upload)).UploadId;
    const { ETag } = await s3.uploadPart({ ...upload, PartNumber: 1, Body: data });
    await s3.completeMultipartUpload({ ...upload, MultipartUpload: { Parts: [{ ETag, PartNumber: 1 }] } });
    return isStored('parts');
  },
  async copied() {
    await s3.copyObject({ Bucket, Key: 'copy', CopySource: 'files/signed' });
    return isStored('copy');
  },
  async presigned() {
    const signer = new S3({ ...options, requestChecksumCalculation: 'WHEN_REQUIRED' });
    const object = { Bucket, Key: 'presigned' };
    await fetch(await getSignedUrl(signer, new PutObjectCommand({ ...object, Metadata: { by: 'url' } })), {
      method: 'PUT',
      body: data,
    });
    const reply = await fetch(await getSignedUrl(s3, new GetObjectCommand(object)));
    return data.equals(await reply.bytes()) && reply.headers.get('x-amz-meta-by') === 'url';
  },
  otherBucket: () => s3.listObjectsV2({ Bucket: 'private' }),
  copiedFromOutside: () => s3.copyObject({ Bucket, Key: 'copy', CopySource: 'private/key' }),
  otherRegion: () => new S3({ ...options, region: 'eu-west-1' }).listObjectsV2({ Bucket }),
  session: () => s3.createSession({ Bucket }),
};

void (async () => {
  const results = {};
  for (const [name, call] of Object.entries(calls))
    results[name] = await call().catch((error) => `${error.name}: ${error.message}`);
  console.log(JSON.stringify(results));
})();
