import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { say, use } from '../support/anthropic-model.ts';
import { AWS_KEYS, SESSION_TOKEN, startBedrock, startSeaweed } from '../support/aws.ts';
import { newUser } from '../support/cli.ts';
import { startWithHarness } from '../support/harness-session.ts';
import { startTlsFront } from '../support/hosts.ts';
import awsSdk from '../support/programs/aws-sdk.ts';
import { startTollgate } from '../support/server.ts';

test('the AWS SDK works against SeaweedFS with placeholders, inside its binding', {
  timeout: 120_000,
}, async () => {
  const front = await startTlsFront('s3.example.com', { host: '127.0.0.1', port: await startSeaweed() });
  // Every upload is larger than this, so none can have been read whole.
  const tollgate = await startTollgate({ hosts: [front], config: { limits: { request_bytes: 1_000_000 } } });
  const binding = {
    host: 's3.example.com',
    path: '/files',
    aws: { services: ['s3'], regions: ['us-east-1'] },
  };
  await tollgate.post('/v1/secrets', { name: 'STORE', aws: AWS_KEYS, bindings: [binding] });
  const session = await tollgate.newSession({ secrets: ['STORE'] });
  const files = [
    '-cf-',
    '--exclude=dist-types',
    '--exclude=dist-es',
    '-C',
    dirname(awsSdk()),
    'node_modules',
  ];
  await tollgate.put(`${session.path}/files`, execFileSync('tar', files, { maxBuffer: 1e9 }));

  const stdin = readFileSync(new URL('../support/s3-agent.cjs', import.meta.url), 'utf8');
  const { stdout, stderr } = await session.sh('node -', { stdin });
  expect(stdout, stderr).not.toBe('');
  const { otherBucket, copiedFromOutside, otherRegion, session: minted, ...others } = JSON.parse(stdout);
  expect(Object.entries(others).filter(([, result]) => result !== true)).toEqual([]);
  expect(otherBucket).toMatch(
    /^placeholder_out_of_scope: .* bound to s3.example.com\/files \(AWS signature for s3 in us-east-1\)/,
  );
  expect(otherRegion).toMatch(/^placeholder_out_of_scope: .* for s3 in eu-west-1/);
  expect(copiedFromOutside).toMatch(/^placeholder_out_of_scope: The source of this copy/);
  expect(minted).toMatch(/^aws_minting_refused: s3:CreateSession/);
});

test('Claude Code works on Bedrock, and holds no credential', async () => {
  const host = 'bedrock-runtime.us-east-1.amazonaws.com';
  const bedrock = await startBedrock(host, [[use('Bash', { command: 'env | grep ^AWS' })], [say('Done.')]]);
  const { tollgate, newSession } = await startWithHarness('claude-code', { model: bedrock });
  const exported = {
    Version: 1,
    AccessKeyId: AWS_KEYS.access_key_id,
    SecretAccessKey: AWS_KEYS.secret_access_key,
    SessionToken: SESSION_TOKEN,
  };
  const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
  const set = ['secrets', 'set', 'AWS', '--aws', '--host', host, '--service', 'bedrock'];
  expect((await user.tollgate(set, { input: JSON.stringify(exported) })).stdout).toBe(
    `Saved AWS, for ${host} (AWS signature for bedrock).\n`,
  );

  const session = await newSession({
    secrets: ['AWS'],
    model: 'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
    env: { CLAUDE_CODE_USE_BEDROCK: 1, AWS_REGION: 'us-east-1' },
  });
  expect(await session.run(`Go, with ${AWS_KEYS.secret_access_key}`)).toMatchObject({ output: 'Done.' });
  const sent = JSON.stringify(bedrock.turns);
  expect(sent).toMatch(/AWS_ACCESS_KEY_ID=AKIAtgph/);
  expect(sent).not.toMatch(/AKIAREAL|OfThisTest/);
  expect((await session.events('egress.refused')).filter(({ data }) => !data.expected)).toEqual([]);
});
