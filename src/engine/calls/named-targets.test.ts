import { expect, test } from 'vitest';
import { targetsNamedIn } from './named-targets.ts';
import { listTargets } from './targets.ts';

test.each([
  ['github', { owner: 'Acme', repo: 'Shop', name: 'a label' }, ['acme/shop']],
  ['github', { endpoint: 'https://api.github.com/repos/acme/shop/issues?x=1' }, ['acme/shop']],
  ['github', { body: { variables: { owner: 'acme', name: 'shop' } } }, ['acme/shop']],
  ['bitbucket', { workspace: 'acme', repo_slug: 'shop' }, ['acme/shop']],
  ['gitlab', { id: 'acme/web/shop' }, ['acme/web/shop']],
  ['gitlab', { endpoint: '/projects/acme%2fshop/issues' }, ['acme/shop']],
  ['slack', { channel: '#General', text: 'Write to ada@example.com' }, ['#general']],
  [
    'mail',
    { to: ['Ada <ADA@example.com>, b@example.com'], bcc: 'c@example.com' },
    ['ada@example.com', 'b@example.com', 'c@example.com'],
  ],
  ['gitlab', { id: 42 }, []],
  ['github', { query: 'mutation { addStar(input: {starrableId: "R_1"}) { clientMutationId } }' }, []],
])('%s: %j names %j, and with no name its targets are unknown', (toolkit, args, names) => {
  const { targets, isWhole } = listTargets(targetsNamedIn(args, toolkit));
  expect([targets.map(({ name }) => name), isWhole]).toEqual([names, names.length > 0]);
});
