import { expect, test } from 'vitest';
import { reachOnRecord } from './named-targets.ts';
import { listTargets } from './targets.ts';

test.each([
  ['github', { owner: 'Acme', repo: 'Shop', name: 'a label' }, ['acme/shop']],
  ['github', { endpoint: 'https://api.github.com/repos/acme/shop/issues?x=1' }, ['acme/shop']],
  ['github', { body: { variables: { owner: 'acme', name: 'shop' } } }, ['acme/shop']],
  ['bitbucket', { workspace: 'acme', repo_slug: 'shop' }, ['acme/shop']],
  ['gitlab', { id: 'acme/web/shop' }, ['acme/web/shop']],
  ['gitlab', { endpoint: '/projects/acme%2fshop/issues' }, ['acme/shop']],
  ['slack', { channel: 'general', text: 'Write to ada@example.com' }, ['#general']],
  [
    'mail',
    { to: ['Ada <ADA@example.com>, b@example.com'], bcc: 'c@example.com' },
    ['ada@example.com', 'b@example.com', 'c@example.com'],
  ],
  ['gitlab', { id: 42 }, []],
  ['github', { query: 'mutation { addStar(input: {starrableId: "R_1"}) { clientMutationId } }' }, []],
])(
  'a %s tool that declares no reach is found by what %j names, and may have gone elsewhere',
  (toolkit, args, names) => {
    const { targets, isWhole } = listTargets(reachOnRecord(undefined, args, toolkit));
    expect([targets.map(({ name }) => name), isWhole]).toEqual([names, false]);
  },
);

test('the arguments stand in for a tool that would ask the app only if they name its repository or channel', () => {
  const isWhole = (declared, args) => listTargets(reachOnRecord(declared, args, 'app')).isWhole;
  expect(isWhole(true, { owner: 'acme', repo: 'shop' })).toBe(true);
  expect(isWhole(true, { thread_id: '1', cc: ['ada@example.com'] })).toBe(false);
  expect(isWhole({ unknown: 'Raw GraphQL' }, { owner: 'acme', repo: 'shop' })).toBe(false);
});
