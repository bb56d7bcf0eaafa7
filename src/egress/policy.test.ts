import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { endpointOf } from '../base/hosts.ts';
import { Secret } from '../credentials/secret.ts';
import { newPlaceholder } from './placeholders.ts';
import { EgressPolicy } from './policy.ts';
import { swap } from './swap.ts';

const [PH, PH2, FOREIGN] = [newPlaceholder(), newPlaceholder(), newPlaceholder()];
const credential = (bindings, placeholder = PH, value = 'real-$&-value') => ({
  name: 'KEY',
  placeholder,
  value: new Secret(value),
  bindings,
});
const bearer = (token) => [['authorization', `Bearer ${token}`]];
const basic = (pair) => [['authorization', `Basic ${btoa(pair)}`]];

/** The headers that would be sent, or the code of the refusal. */
function judge(
  policy,
  url,
  headers = bearer(PH),
  { method = 'GET', otherHost, isListedPrivate = false } = {},
) {
  const [, origin, target] = /^(\w+:\/\/[^/]+)(.*)$/.exec(url);
  const request = {
    endpoint: endpointOf(new URL(origin)),
    isTls: url.startsWith('https'),
    method,
    target,
    path: target.split('?')[0],
    headers,
    otherHost,
  };
  try {
    const verdict = policy.judge(request, isListedPrivate);
    return verdict.headers.map((header) => swap(header, verdict.uses));
  } catch (error) {
    return error.code;
  }
}

describe('a secret bound to one path', () => {
  const policy = new EgressPolicy(
    ['open.example'],
    [credential([{ host: 'api.example', path: '/mcp/s1', methods: ['get'] }])],
  );

  test.each(['/mcp/s1', '/mcp/s1/', '/mcp/s1/a?b=..', '/mcp/s1/@scope%2fname', '/mcp/s1/a..b'])(
    'is swapped on %s',
    (path) => {
      expect(judge(policy, `https://api.example${path}`)).toEqual(bearer('real-$&-value'));
    },
  );

  test.each([
    'https://api.example/mcp/s10',
    'https://api.example/mcp',
    'https://api.example/MCP/s1',
    'https://api.example/mcp%2fs1',
    'https://api.example:8443/mcp/s1',
    'https://api.example.evil.example/mcp/s1',
    'https://open.example/mcp/s1',
    'https://closed.example/mcp/s1',
  ])('is refused on %s', (url) => {
    expect(judge(policy, url)).toBe('placeholder_out_of_scope');
  });

  test.each([
    '/../s2',
    '/%2e%2e/s2',
    '/%252e%252e/s2',
    '/..%2fs2',
    '/..\\s2',
    '/..;/s2',
    '/a/../..',
    '/%25252525252e',
  ])('is refused when the path goes on with %s', (rest) => {
    expect(judge(policy, `https://api.example/mcp/s1${rest}`)).toBe('ambiguous_path');
  });

  test('is refused with another method, or anything that overrides the method or the path', () => {
    const url = 'https://api.example/mcp/s1';
    const overridden = [
      judge(policy, url, bearer(PH), { method: 'DELETE' }),
      ...['?_method=DELETE', '?a=1&%24httpMethod=DELETE'].map((query) => judge(policy, url + query)),
      ...['x-http-method-override', 'x_http_method', 'x-original-url', 'x-rewrite-url'].map((name) =>
        judge(policy, url, [...bearer(PH), [name, 'other']]),
      ),
    ];
    expect(overridden).toEqual(Array(7).fill('placeholder_out_of_scope'));
    expect(judge(policy, `${url}?payment_method=card`)).toEqual(bearer('real-$&-value'));
  });

  test('is refused in another header, in a header name and in the URL', () => {
    const url = 'https://api.example/mcp/s1';
    expect(judge(policy, url, [...bearer(PH), ['x-note', PH]])).toBe('placeholder_out_of_scope');
    expect(judge(policy, url, [...bearer(PH), [PH, '1']])).toBe('placeholder_out_of_scope');
    expect(judge(policy, `${url}?key=${PH}`)).toBe('placeholder_out_of_scope');
    expect(judge(policy, `https://open.example/${PH.replace('_', '%5F')}`, [])).toBe(
      'placeholder_out_of_scope',
    );
  });

  test('is swapped as the user or the password of Basic, and refused in Basic elsewhere', () => {
    expect(judge(policy, 'https://api.example/mcp/s1', basic(`git:${PH}`))).toEqual(
      basic('git:real-$&-value'),
    );
    expect(judge(policy, 'https://api.example/mcp/s1', basic(`${PH}:`))).toEqual(basic('real-$&-value:'));
    expect(judge(policy, 'https://open.example/', basic(`git:${PH}`))).toBe('placeholder_out_of_scope');
    expect(judge(policy, 'https://open.example/', [['authorization', 'Basic ?!']])).toEqual([
      ['authorization', 'Basic ?!'],
    ]);
  });

  test('opens its host only to requests that carry it, and no other key', () => {
    const url = 'https://api.example/mcp/s1';
    expect(judge(policy, url, [])).toBe('credentials_required');
    expect(judge(policy, 'https://api.example/other', [])).toBe('host_not_allowed');
    expect(judge(policy, url, bearer('someone-elses'))).toBe('host_not_allowed');
    expect(judge(policy, url, [...bearer('someone-elses'), ...bearer(PH)])).toBe('host_not_allowed');
    expect(judge(policy, url, basic(`${PH}:someone-elses`))).toBe('host_not_allowed');
    expect(judge(policy, url, bearer(`someone-elses ${PH}`))).toBe('host_not_allowed');
    expect(judge(policy, url, [['authorization', `Token token="${PH}"`]])).toEqual([
      ['authorization', 'Token token="real-$&-value"'],
    ]);
    expect(judge(policy, url, [...bearer(PH), ['x-api-key', 'someone-elses']])).toBe('host_not_allowed');
  });

  test("refuses another session's placeholder, and a request that names two hosts", () => {
    expect(judge(policy, 'https://open.example/', bearer(FOREIGN))).toBe('placeholder_out_of_scope');
    expect(judge(policy, 'https://api.example/mcp/s1', bearer(PH), { otherHost: 'open.example' })).toBe(
      'host_mismatch',
    );
    expect(judge(policy, 'https://open.example/mcp/s1', bearer(PH), { otherHost: 'api.example' })).toBe(
      'placeholder_out_of_scope',
    );
  });
});

test('a host that knows a secret is not asked for a range, and others are', () => {
  const policy = new EgressPolicy(['*'], [credential([{ host: 'api.example', path: '/v1' }])]);
  const range = ['range', 'request-range', 'x-ms-range'].map((name) => [name, 'bytes=0-9']);
  expect([
    judge(policy, 'https://api.example/v1', range),
    judge(policy, 'https://api.example/logs', range),
    judge(policy, 'https://cdn.example/', range),
  ]).toEqual([[], [], range]);
});

test('a wildcard covers subdomains, and not the domain or its look-alikes', () => {
  const policy = new EgressPolicy(['*.example.org'], []);
  const hosts = ['a.example.org', 'a.b.example.org', 'example.org', 'badexample.org', 'a.example.org:22'];
  expect(hosts.map((host) => judge(policy, `https://${host}/`, []))).toEqual([
    [],
    [],
    ...Array(3).fill('host_not_allowed'),
  ]);
});

test('swaps over plain HTTP only for a host that the operator listed as private', () => {
  const policy = new EgressPolicy([], [credential([{ host: 'git.corp:3000' }])]);
  expect(judge(policy, 'http://git.corp:3000/')).toBe('placeholder_out_of_scope');
  expect(judge(policy, 'http://git.corp:3000/', bearer(PH), { isListedPrivate: true })).toEqual(
    bearer('real-$&-value'),
  );
});

test('a bound private host still challenges git when "*" is allowed', () => {
  const policy = new EgressPolicy(['*'], [credential([{ host: 'git.corp:3000' }])]);
  expect(judge(policy, 'http://git.corp:3000/', [], { isListedPrivate: true })).toBe('credentials_required');
});

test('two secrets on one host, and one secret on two, work in either order', () => {
  const credentials = [
    credential([{ host: 'a.example', path: '/1' }, { host: 'b.example' }], PH, 'first'),
    credential([{ host: 'a.example', path: '/2' }], PH2, 'second'),
  ];
  for (const policy of [new EgressPolicy([], credentials), new EgressPolicy([], credentials.toReversed())]) {
    expect(judge(policy, 'https://a.example/1')).toEqual(bearer('first'));
    expect(judge(policy, 'https://b.example/2')).toEqual(bearer('first'));
    expect(judge(policy, 'https://a.example/2', bearer(PH2))).toEqual(bearer('second'));
    expect(judge(policy, 'https://a.example/2')).toBe('placeholder_out_of_scope');
  }
});

test("no allow list and no user's secret reaches a built-in server", () => {
  const policy = new EgressPolicy(['*', '*.internal'], [credential([{ host: '*.internal' }])]);
  expect(judge(policy, 'https://composio.tollgate.internal/v1/secrets', [])).toBe('host_not_allowed');
  expect(judge(policy, 'https://composio.tollgate.internal/v1/secrets')).toBe('placeholder_out_of_scope');
});

test('tunnels a listed host only if it is allowed, and is neither bound nor an MCP host', () => {
  const policy = new EgressPolicy(['*.a.example'], [credential([{ host: 'bound.a.example', path: '/v1' }])], {
    tunnel: ['*.example'],
    mcpServers: [{ url: new URL('https://mcp.a.example/mcp'), needsKey: false }],
  });
  const hosts = ['grpc.a.example', 'bound.a.example', 'mcp.a.example', 'b.example'];
  expect(hosts.map((host) => policy.tunnelRoute({ host, port: 443 }))).toEqual([
    'named',
    ...Array(3).fill(undefined),
  ]);
});

describe('for any bindings and any request', () => {
  const labels = fc.array(fc.constantFrom('a', 'b', 'ab'), { minLength: 1, maxLength: 2 });
  const segments = (...choices) => fc.array(fc.constantFrom(...choices), { maxLength: 3 });
  const [port, method, header] = [
    [443, 443, 8443],
    ['GET', 'POST'],
    ['authorization', 'x-key'],
  ].map((choices) => fc.constantFrom(...choices));
  const settings = { seed: 1, numRuns: 2000 };

  test('the value is sent exactly when one binding matches in every part', async () => {
    const place = { labels, port, path: segments('v', 'v', 'v1'), method, header };
    const bound = fc.record({ ...place, isWildcard: fc.boolean(), method: fc.option(method) });
    const matches = (binding, sent) =>
      (binding.isWildcard ? sent.labels.slice(1) : sent.labels).join() === binding.labels.join() &&
      binding.path.every((segment, index) => sent.path[index] === segment) &&
      [sent.method, null].includes(binding.method) &&
      binding.port === sent.port &&
      binding.header === sent.header;
    const hostOf = (each) => `${each.isWildcard ? '*.' : ''}${each.labels.join('.')}.example:${each.port}`;

    let swaps = 0;
    await fc.assert(
      fc.property(fc.array(bound, { minLength: 8 }), fc.record(place), (bindings, sent) => {
        const written = bindings.map((each) => ({
          host: hostOf(each),
          path: `/${each.path.join('/')}`,
          methods: each.method ? [each.method] : undefined,
          header: each.header,
        }));
        const url = `https://${hostOf(sent)}/${sent.path.join('/')}`;
        const isBound = bindings.some((binding) => matches(binding, sent));
        swaps += Number(isBound);
        expect(judge(new EgressPolicy(['*'], [credential(written)]), url, [[sent.header, PH]], sent)).toEqual(
          isBound ? [[sent.header, 'real-$&-value']] : 'placeholder_out_of_scope',
        );
      }),
      settings,
    );
    expect(swaps).toBeGreaterThan(100);
  });

  test('the value goes to no path that a server could resolve to outside the binding', async () => {
    const policy = new EgressPolicy([], [credential([{ host: 'api.example', path: '/v' }])]);
    const pieces = ['/', '/', '\\', '.', '..', '%2e', '%2E', '%252e', '%2f', '%5c', 'a'];
    await fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), (rest) => {
        let path = `/v${rest.join('')}`;
        if (typeof judge(policy, `https://api.example${path}`) === 'string') return;
        for (let decodings = 0; decodings < 3; decodings++, path = decodeURIComponent(path)) {
          expect(new URL(`https://api.example${path}`).pathname).toMatch(/^\/v(\/|$)/);
        }
      }),
      settings,
    );
  });
});
