import { expect, test } from 'vitest';
import { AWS_KEYS, isSigned, SESSION_TOKEN } from '../support/aws.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

/** Makes each request with curl, and gives the code of its refusal, or else its status. */
async function outcomes(session, requests, common = '') {
  const curl = `curl -gs --path-as-is -o /dev/null -w '%{http_code} %header{x-tollgate-refusal}\\n' ${common}`;
  const { stdout } = await session.sh(requests.map((request) => `${curl} ${request}`).join('\n'));
  return Object.fromEntries(
    requests.map((request, at) => [request, stdout.split('\n')[at].trim().split(' ').at(-1)]),
  );
}

test('a value goes into the query or the path only at its own place, encoded, and never comes back', async () => {
  const [KEY, BOT] = ['a key/with+odd&signs=#?$1', '12345:the-real-token_0123'];
  const host = await startHost('api.example.com', ({ url }, response) => {
    const location = `/next?from=${encodeURIComponent(url).replace('a%2520', '%61%20')}`;
    response.writeHead(302, { location }).end(`${url} ${decodeURIComponent(url)}`);
  });
  const tollgate = await startTollgate({ hosts: [host] });
  const at = { host: 'api.example.com' };
  await tollgate.post('/v1/secrets', {
    name: 'KEY',
    value: KEY,
    bindings: [
      { ...at, query: 'key' },
      { ...at, path: '/v2', in_path: true },
    ],
  });
  await tollgate.post('/v1/secrets', { name: 'BOT', value: BOT, bindings: [{ ...at, in_path: true }] });
  const session = await tollgate.newSession({ secrets: ['KEY', 'BOT'] });

  const { stdout } = await session.sh(
    'curl -si https://api.example.com/{"a?q=1&key=$KEY",v2/$KEY/b,bot$BOT/getMe}',
  );
  const encoded = encodeURIComponent(KEY);
  expect(host.requests.map(({ url }) => url)).toEqual([
    `/a?q=1&key=${encoded}`,
    `/v2/${encoded}/b`,
    `/bot${BOT}/getMe`,
  ]);
  expect(stdout.match(/^location: .*tgph_/gm)).toHaveLength(3);

  const steered = [
    '/a?text=$KEY',
    '/a?key=x$KEY',
    '/a?key=$KEY&text=$KEY',
    '/a?text=x;key=$KEY',
    '/a?text=x%26key=$KEY',
    '/a?key=$BOT',
    '/$KEY',
    '/v2/files/$KEY',
    '/v2/$KEY/../../files',
    '/v2/$KEY.html',
    '/bot999:other/send/$BOT',
    '/bot$BOT/send?text=$BOT',
  ].map((target) => `"https://api.example.com${target}"`);
  const refused = [
    ...steered,
    '"https://other.example.com/a?key=$KEY"',
    '-H "authorization: $KEY" https://api.example.com/a',
  ];
  const ownKey = '"https://api.example.com/a?key=$KEY&KEY[]=mine"';
  expect(await outcomes(session, [...refused, ownKey])).toEqual({
    ...Object.fromEntries(refused.map((request) => [request, 'placeholder_out_of_scope'])),
    [ownKey]: 'host_not_allowed',
  });
  expect(host.requests).toHaveLength(3);
  const audit = () => tollgate.get(`/v1/sessions/${session.id}/egress`);
  await expect.poll(async () => (await audit()).data.length).toBe(18);
  expect(stdout + JSON.stringify([await audit(), await session.events(), tollgate.logs])).not.toMatch(
    /odd|real-token/,
  );
});

test('AWS credentials sign what their binding covers, but nothing that would mint others', async () => {
  const inHex = Buffer.from(SESSION_TOKEN).toString('hex').replace(/../g, '$& ');
  const host = await startHost('aws.example.com', (request, response) =>
    response.writeHead(isSigned(request) ? 200 : 400).end(JSON.stringify([request.headers, inHex])),
  );
  const tollgate = await startTollgate({ hosts: [host] });
  const secret = { name: 'AWS', aws: { ...AWS_KEYS, session_token: SESSION_TOKEN } };
  await tollgate.post('/v1/secrets', { ...secret, bindings: [{ host: 'aws.example.com' }] });
  const session = await tollgate.newSession({ secrets: ['AWS'] });
  const to = (service, rest = '', target = '/') =>
    `-u $AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY --aws-sigv4 aws:amz:us-east-1:${service} ${rest} 'https://aws.example.com${target}'`;
  const assumeRole = to('sts', '-d Action=AssumeRole');
  const minting = [
    assumeRole,
    to('sts', '', '/?Action=GetSessionToken'),
    to('sts', '-d %41ction=GetFederationToken', '/?Action=GetCallerIdentity'),
    to('sts', '-d zipped -H content-encoding:gzip', '/?Action=GetCallerIdentity'),
    to('sts', '-d Action=GetSessiontoken'),
    to('iam', '-d Action=CreateAccessKey'),
    to('redshift', '-d Action=GetClusterCredentials', '/any'),
    to('s3', '-d Action=AssumeRole'),
    to('any', '-F Action=AssumeRole'),
    to('s3express', '', '/?session='),
    to('ecr', '-d {} -H x-amz-target:Registry.GetAuthorizationToken'),
    to('codeartifact', '-X POST', '/v1/authorization-token'),
  ];
  const wanted = {
    [to('sts', '-d Action=GetCallerIdentity')]: '200',
    [to('iam', '-d Action=ListRoles')]: '200',
    [to('bedrock', '-d {}', '/model/a%3A0/count-tokens?b=%20&a=1')]: '200',
    ...Object.fromEntries(minting.map((request) => [request, 'aws_minting_refused'])),
    [to('transcribe', '-d a -H x-amz-content-sha256:STREAMING-AWS4-HMAC-SHA256-EVENTS', '/a')]:
      'aws_request_unsignable',
    [to('s3', '-X PUT', '/copy?X-Amz-Copy-Source=private/key')]: 'aws_request_unsignable',
    [to('s3', '-H x-amz-meta-kept:$AWS')]: 'placeholder_out_of_scope',
    [to('s3').replace('$AWS_ACCESS_KEY_ID', 'AKIAOTHER')]: 'host_not_allowed',
    '-H "authorization: Bearer $AWS" https://aws.example.com/': 'placeholder_out_of_scope',
  };
  expect(await outcomes(session, Object.keys(wanted))).toEqual(wanted);
  const { stdout } = await session.sh(`curl -s ${to('s3')}`);
  expect(stdout).toContain('Credential=AKIAtgph');
  expect(stdout).not.toMatch(new RegExp(`AKIAREAL|OfThisTest|${inHex.slice(0, 30)}`));

  await tollgate.post('/v1/secrets', {
    ...secret,
    bindings: [{ host: 'aws.example.com', aws: { allow_minting: true } }],
  });
  expect(await outcomes(session, [assumeRole])).toEqual({ [assumeRole]: '200' });

  const problem = async (body) => (await tollgate.call('POST', '/v1/secrets', body)).body.error.message;
  expect(await problem({ name: 'AWS', value: 'a plain value' })).toContain('are for AWS credentials');
  expect(await problem({ ...secret, name: 'NEW' })).toContain('must name where');
  expect(await problem({ ...secret, bindings: [{ host: 'a.example', query: 'key' }] })).toContain(
    'only signed with',
  );
});

test('AWS credentials copy from no other bucket, and are never sent as the token of a server or a repository', async () => {
  const name = 'mine.nyc3.digitaloceanspaces.com';
  const host = await startHost(name, (_request, response) => response.end());
  const tollgate = await startTollgate({ hosts: [host] });
  await tollgate.post('/v1/secrets', { name: 'KEY', value: 'a plain value at first' });
  const mcp_servers = [{ name: 'docs', url: `https://${name}/mcp`, secret: 'KEY' }];
  const session = await tollgate.newSession({ secrets: ['KEY'], mcp_servers });
  await tollgate.post('/v1/secrets', { name: 'KEY', aws: AWS_KEYS, bindings: [{ host: name }] });

  const copy = (source) =>
    `-X PUT -u $KEY:any --aws-sigv4 aws:amz:nyc3:s3 -H x-amz-copy-source:${source} https://${name}/copy`;
  const wanted = {
    [copy('mine/key')]: '200',
    [copy('private/key')]: 'placeholder_out_of_scope',
    [`-u "any:$(grep -o 'tgph_[0-9a-f]*' ~/.mcp.json)" https://${name}/mcp`]: 'placeholder_out_of_scope',
  };
  expect(await outcomes(session, Object.keys(wanted))).toEqual(wanted);
  expect(host.requests).toHaveLength(1);
  const repositories = [{ url: `https://${name}/acme/shop`, secret: 'KEY' }];
  await expect(tollgate.newSession({ repositories })).rejects.toThrow('never sent as a token');
});
