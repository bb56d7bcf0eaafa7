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

test.each([
  ['github', { owner: 'acme', repo: 'shop', inputs: { repository: 'acme/other' } }, ['acme/shop'], true],
  ['gitlab', { id: 'https://gitlab.com/acme/shop/-/issues/3' }, ['acme/shop'], true],
  ['gitlab', { project_id: 'https://gitlab.com/acme/shop.git' }, ['acme/shop'], true],
  ['gitlab', { id: 42, inputs: { repository: 'acme/other' } }, ['acme/other'], false],
  ['slack', { channel: 'General' }, ['#general'], true],
  ['slack', { channel: '<#C024BE91L|general>' }, ['c024be91l'], true],
  ['slack', { channel: 'https://acme.slack.com/archives/C024BE91L' }, ['c024be91l'], true],
  ['slack', { channels: 'C024BE91L, 2027-plans,@ada' }, ['c024be91l', '#2027-plans', '@ada'], true],
  ['asana', { owner: 'ada', name: 'Roadmap' }, [], false],
  ['jira', { issue: 'A-1', fields: { channel: 'web' } }, ['#web'], false],
  ['gmail', { thread_id: '1', cc: ['ada@example.com'] }, ['ada@example.com'], false],
])('a %s tool that would have to ask the app is found by what %j names', (toolkit, args, names, isWhole) => {
  const found = listTargets(reachOnRecord(true, args, toolkit));
  expect([found.targets.map(({ name }) => name), found.isWhole]).toEqual([names, isWhole]);
});

test('the arguments never settle what a tool says that it cannot know', () => {
  const reach = reachOnRecord({ unknown: 'Raw GraphQL' }, { owner: 'acme', repo: 'shop' }, 'github');
  expect(listTargets(reach).isWhole).toBe(false);
});
