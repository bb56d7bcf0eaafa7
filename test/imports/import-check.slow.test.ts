// `npm run check:imports` is worth something only if it can fail.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { problemsOf, SECRET } from '../../checks/imports/judge.ts';
import { readingOf } from '../../checks/imports/reading.ts';
import { CHECKOUT } from '../support/cli.ts';
import { description, jsonBody } from '../support/descriptions.ts';
import { scratchFolder } from '../support/scratch.ts';

const parameters = [
  { name: 'shelf', in: 'query', required: true },
  { name: 'note', in: 'query' },
  { name: 'Revision', in: 'header', required: true, schema: { default: '7' } },
];
const requestBody = jsonBody({ properties: { size: { type: 'integer' } }, required: ['size'] });
const components = { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } } };
const FILES = {
  'shop.json': JSON.stringify(
    description({ '/sheds/{id}': { post: { $ref: 'build.json' } } }, { components }),
  ),
  'build.json': JSON.stringify({ parameters, requestBody }),
};

test('the command passes a description that imports whole, and fails one whose tool cannot be called', async () => {
  const impossible = [
    { name: 'n', in: 'query', required: true, schema: { type: 'integer', minimum: 2, maximum: 1 } },
  ];
  const faulty = JSON.stringify(description({ '/a': { get: { parameters: impossible } } }));
  const folder = scratchFolder({ ...FILES, 'faulty.json': faulty });
  const run = promisify(execFile)(process.execPath, [join(CHECKOUT, 'checks/imports/run.ts'), folder]);
  const { code, stdout } = await run.catch((error) => error);
  expect(code).toBe(1);
  expect(stdout).toContain('shop.json: 1 operations, 1 tools, 0 skipped, 1 called, 0 notes, 0 problems');
  expect(stdout).toContain('API0_GET_A sent nothing');
});

test('each way for an import to be wrong is a problem', () => {
  const reading = readingOf(join(scratchFolder(FILES), 'shop.json'));
  const headers = { 'x-key': SECRET, revision: '7', 'content-type': 'application/json' };
  function problemsWith({ url = '/v1/sheds/1?shelf=a', names = ['note', 'size'], tools_count = 1, ...rest }) {
    const imported = { tools_count, base_url: 'https://api.shop.test/v1', skipped: [], notes: [] };
    const tool = {
      slug: 'T',
      input_parameters: { properties: Object.fromEntries(names.map((name) => [name, {}])) },
    };
    const request = {
      method: 'POST',
      url: new URL(url, imported.base_url),
      headers,
      body: '{"size":1}',
      ...rest,
    };
    return problemsOf(reading, imported, tools_count ? [{ tool, request }] : []).join('\n');
  }
  expect(problemsWith({})).toBe('');
  for (const [change, problem] of [
    [{ tools_count: 0 }, 'POST /sheds/{id} is neither skipped nor sent'],
    [{ method: 'PUT' }, 'is no operation'],
    [{ url: '/sheds/1?shelf=a' }, 'is no operation'],
    [{ url: '/v1/sheds/1' }, 'the required parameter shelf is not sent'],
    [{ names: ['size'] }, 'note is dropped with no note'],
    [{ body: '{}' }, 'the required field size is not sent'],
    [{ headers: { ...headers, revision: '8' } }, 'the header Revision is "8"'],
    [{ headers: { ...headers, 'x-key': `Token ${SECRET}` } }, 'the credential is not where'],
  ])
    expect(problemsWith(change)).toContain(problem);
});
