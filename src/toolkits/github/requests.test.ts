import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, it } from 'vitest';
import { limitsSchema } from '../../base/limits.ts';
import { Outbound, outboundSchema } from '../../base/outbound/outbound.ts';
import { fixedGrant } from '../../engine/accounts/credential.ts';
import { Catalog } from '../../engine/catalog/catalog.ts';
import { AppClients } from '../../engine/execution/app-client.ts';
import github from './index.ts';

// A mock, for the exact bytes of a request and for replies that the emulator never gives.
let received = null;
let reply = null;
const server = createServer(async (request, response) => {
  received = { url: request.url, headers: request.headers, body: await text(request) };
  response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body));
}).listen(0, '127.0.0.1');
await once(server, 'listening');

const outbound = new Outbound(outboundSchema.parse({}));
const settings = { github: { base_url: `http://127.0.0.1:${server.address().port}` } };
const app = new AppClients(outbound, limitsSchema.parse({}), settings).connect(
  github,
  fixedGrant(github.auth[1], { token: 'token-of-mona' }),
);
const catalog = new Catalog([github]);
const repo = { owner: 'mona', repo: 'app' };

afterAll(async () => {
  await outbound.close();
  server.close();
});

const tool = (action) => catalog.toolIn(github, `GITHUB_${action}`, 'slug');

function run(action, args, answer) {
  reply = answer;
  return tool(action).prepare(args)(app);
}

const samples = {
  ...repo,
  issue_number: 1,
  pull_number: 1,
  title: 'Title',
  body: 'Body',
  labels: ['bug'],
  head: 'fix',
  base: 'main',
  path: 'a.txt',
  message: 'Message',
  content: 'Content',
  q: 'crash',
};

function sampleArguments(each) {
  const { required = [], properties } = each.inputSchema();
  const names = 'title' in properties ? [...required, 'title'] : required;
  return Object.fromEntries(names.map((name) => [name, samples[name]]));
}

/** Gives whichever of a list and an object the tool expects. */
async function send(each, args) {
  reply = { body: /_(LIST|LABELS)_/.test(each.slug) ? [] : {} };
  await each.prepare({ ...sampleArguments(each), ...args })(app);
}

describe.each(github.tools)('$slug', (each) => {
  it('is tagged as read-only exactly when it sends a GET', async () => {
    const arrival = once(server, 'request');
    await send(each, {});
    const [{ method }] = await arrival;
    expect(each.tags).toContain('openWorldHint');
    expect(each.tags.includes('readOnlyHint')).toBe(method === 'GET');
    expect(each.tags.some((tag) => /create|update|destructive/.test(tag))).toBe(method !== 'GET');
  });

  it('refuses an unknown argument', () => {
    expect(() => each.prepare({ ...sampleArguments(each), colour: 1 })).toThrow('colour is not a known key.');
  });
});

describe.each(github.tools.filter((each) => 'owner' in sampleArguments(each)))('the URL of $slug', (each) => {
  it('keeps slashes, ?, # and % within one segment', async () => {
    await send(each, { owner: '../a/b?c', repo: 'd#e%2e' });
    expect(received.url.split('/').slice(0, 4)).toEqual(['', 'repos', '..%2Fa%2Fb%3Fc', 'd%23e%252e']);
  });

  it('takes no empty name, dots, or text for a number', () => {
    const valid = sampleArguments(each);
    for (const param of ['owner', 'repo', 'issue_number', 'pull_number'].filter((name) => name in valid)) {
      for (const value of ['', '.', '..', 0, 1.5]) {
        expect(() => each.prepare({ ...valid, [param]: value })).toThrow(
          expect.objectContaining({ code: 'invalid_arguments', param }),
        );
      }
    }
  });
});

describe.each(['GET_REPOSITORY_CONTENT', 'CREATE_OR_UPDATE_FILE_CONTENTS'].map(tool))(
  'the file path of $slug',
  (each) => {
    it('keeps its slashes and encodes the rest', async () => {
      await send(each, { path: 'docs/%2e%2e/a?b#c' });
      expect(received.url).toBe('/repos/mona/app/contents/docs/%252e%252e/a%3Fb%23c');
    });

    it.each(['', '.', '..', 'a/../b', '/a', 'a//b'])('cannot be "%s"', (path) => {
      expect(() => each.prepare({ ...sampleArguments(each), path })).toThrow('path must be a relative path');
    });
  },
);

describe('arguments', () => {
  it.each([
    ['CREATE_AN_ISSUE', { lables: [] }, /lables is not a known key.*labels/],
    ['CREATE_AN_ISSUE', { milestone: 'v1' }, "milestone must be the milestone's number"],
    ['CREATE_A_PULL_REQUEST', { title: undefined }, 'title is missing.'],
    ['LIST_COMMITS', { since: 'yesterday' }, 'since must be a date'],
    ['LIST_COMMITS', { until: '2026-02-30' }, 'until must be a date'],
    ['LIST_COMMITS', { per_page: 101 }, 'per_page must be at most 100.'],
    [
      'CREATE_OR_UPDATE_FILE_CONTENTS',
      { encoding: 'base64', content: 'no!' },
      'content must be valid base64.',
    ],
    ['CREATE_OR_UPDATE_FILE_CONTENTS', { content: '\ud800' }, 'content must be valid Unicode.'],
    ['CREATE_OR_UPDATE_FILE_CONTENTS', { author__name: 'Mona' }, 'author__email is missing.'],
    ['CREATE_OR_UPDATE_FILE_CONTENTS', { committer__date: '2026-01-31' }, 'committer__name is missing.'],
  ])('%s refuses %j before sending anything', (action, args, message) => {
    expect(() => tool(action).prepare({ ...sampleArguments(tool(action)), ...args })).toThrow(message);
  });

  it('sends dates and times in UTC, and a filter as one query value', async () => {
    await send(tool('LIST_COMMITS'), {
      since: '2026-01-31',
      until: '2026-02-01T09:00:00+02:00',
      sha: 'a&page=9',
    });
    expect(Object.fromEntries(new URLSearchParams(received.url.split('?')[1]))).toEqual({
      since: '2026-01-31T00:00:00Z',
      until: '2026-02-01T07:00:00Z',
      sha: 'a&page=9',
    });
  });

  it("sends the token, the API's version and only the fields given", async () => {
    await send(tool('CREATE_AN_ISSUE'), {});
    expect(JSON.parse(received.body)).toEqual({ title: 'Title' });
    expect(received.headers).toMatchObject({
      authorization: 'Bearer token-of-mona',
      accept: 'application/vnd.github+json',
      'x-github-api-version': '2022-11-28',
    });
  });
});

describe('replies', () => {
  it("keeps a pull request's diffs whole, after the next page's number", async () => {
    const file = {
      filename: 'b.ts',
      previous_filename: 'a.ts',
      status: 'renamed',
      patch: '+x\n'.repeat(500),
    };
    const link =
      '<https://example.com/f?page=1>; rel="prev", <https://example.com/f?per_page=1&page=3>; rel="next"';
    const full = await run(
      'LIST_PULL_REQUESTS_FILES',
      { ...repo, pull_number: 7, page: 2, per_page: 1 },
      { body: [{ ...file, raw_url: 'https://example.com/b.ts' }], headers: { link } },
    );
    expect(received.url).toBe('/repos/mona/app/pulls/7/files?page=2&per_page=1');
    expect(Object.entries(tool('LIST_PULL_REQUESTS_FILES').forAgent(full))).toEqual([
      ['next_page', 3],
      ['files', [file]],
    ]);
  });

  it('does not pass a file over 1 MB off as empty', async () => {
    const body = { path: 'big.csv', encoding: 'none', content: '' };
    const full = await run('GET_REPOSITORY_CONTENT', { ...repo, path: 'big.csv' }, { body });
    expect(tool('GET_REPOSITORY_CONTENT').forAgent(full).content).toEqual({
      path: 'big.csv',
      note: expect.stringContaining('over 1 MB'),
    });
  });

  it("keeps a private repository's temporary tokens even from programs", async () => {
    const pull = { head: { repo: { name: 'app', temp_clone_token: 'TEMPORARY' } } };
    expect(await run('GET_A_PULL_REQUEST', { ...repo, pull_number: 1 }, { body: pull })).toEqual({
      head: { repo: { name: 'app' } },
    });
    const entries = [{ download_url: 'https://example.com/a.txt?token=TEMPORARY' }];
    expect(await run('GET_REPOSITORY_CONTENT', repo, { body: entries })).toEqual({
      content: [{ download_url: 'https://example.com/a.txt' }],
    });
  });

  it("fails on a reply that is not GitHub's", async () => {
    await expect(run('GET_A_REPOSITORY', repo, { body: '<html>' })).rejects.toThrow('base_url');
    await expect(run('LIST_COMMITS', repo, { body: {} })).rejects.toThrow('base_url');
    await expect(github.identify(app)).rejects.toThrow('base_url');
  });

  it.each([
    [[{ resource: 'Issue', field: 'title', code: 'missing_field' }], 'Issue.title missing_field'],
    [[{ code: 'custom', message: 'No commits' }, 'Too many'], 'No commits; Too many'],
    ['Too many', 'Too many'],
    [[{ index: 1 }], '{"index":1}'],
  ])('explains the error details %j', async (errors, details) => {
    const answer = { status: 422, body: { message: 'Validation Failed', errors } };
    await expect(run('CREATE_AN_ISSUE', { ...repo, title: 'Title' }, answer)).rejects.toThrow(
      `GitHub answered 422: Validation Failed (${details})`,
    );
  });
});
