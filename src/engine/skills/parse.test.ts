import { expect, test } from 'vitest';
import { Catalog } from '../catalog/catalog.ts';
import { checkedToolsIn } from './named-tools.ts';
import { parseSkill } from './parse.ts';

const catalog = new Catalog([
  { slug: 'github', tools: [{ slug: 'GITHUB_GET_AN_ISSUE' }, { slug: 'GITHUB_UPDATE_AN_ISSUE' }] },
  { slug: 'aws', kind: 'vendor_mcp', tools: [] },
]);

async function parse(markdown) {
  const { card, plan } = await parseSkill(markdown, (text) => checkedToolsIn(text, catalog, ['GITHUB_META']));
  return { ...card, ...plan };
}

const TITLE = '# Close a bug\n\nClose a bug that is fixed.\n';
const CLEAN = `${TITLE}
## Requests

- wrap up a bug

## Steps

1. Read it with GITHUB_GET_AN_ISSUE.
2. Set state_reason to NOT_PLANNED with GITHUB_UPDATE_AN_ISSUE.

## Pitfalls

- Labels are replaced whole.
`;

test.each([
  ['as it is', CLEAN],
  [
    'with front matter',
    CLEAN.replace(
      TITLE,
      '---\nname: close-a-bug\ndescription: >\n  Close a bug\n  that is fixed.\nlicense: MIT\n---\n',
    ),
  ],
  ['from Windows', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with bare carriage returns', CLEAN.replaceAll('\n', '\r')],
  ['with non-breaking spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['indented, after blank lines', `\n\n${CLEAN.replace(/^/gm, '    ')}`],
  ['in a code block', `\`\`\`markdown\n${CLEAN}\`\`\`\n`],
  ['with colour codes', CLEAN.replace('## Steps', '\x1b[1m## Steps\x1b[0m')],
  ['with escaped underscores', CLEAN.replaceAll('_', '\\_')],
  ['with no blank lines', CLEAN.replaceAll('\n\n', '\n')],
  ['with wrapped lines', CLEAN.replaceAll(' with ', '\n   with ')],
  ['with bold lines for headings', CLEAN.replace(/## (\w+)/g, '**$1:**')],
  [
    'with bold lines for headings, and no blank lines',
    CLEAN.replace(/## (\w+)/g, '**$1:**').replaceAll('\n\n', '\n'),
  ],
  ['with underlined headings', CLEAN.replace(/## (\w+)/g, '$1\n-----')],
  [
    'with other words for headings',
    CLEAN.replace('Steps', 'INSTRUCTIONS').replace('Pitfalls', '⚠️ Known pitfalls'),
  ],
  ['with typed bullets', CLEAN.replace(/^(-|\d\.) /gm, '•\t')],
  ['with subheadings for steps', CLEAN.replace(/^(\d)\./gm, '### Step $1:')],
  ['with a comment', CLEAN.replace('## Pitfalls', '<!-- GITHUB_OLD_TOOL -->\n\n## Pitfalls')],
])('a skill reads the same %s', async (_form, markdown) => {
  expect(await parse(markdown)).toEqual({
    name: 'close-a-bug',
    description: 'Close a bug that is fixed.',
    requests: ['wrap up a bug'],
    tools: ['GITHUB_GET_AN_ISSUE', 'GITHUB_UPDATE_AN_ISSUE'],
    steps: [
      'Read it with GITHUB_GET_AN_ISSUE.',
      'Set state_reason to NOT_PLANNED with GITHUB_UPDATE_AN_ISSUE.',
    ],
    pitfalls: ['Labels are replaced whole.'],
    difficulty: 'easy',
  });
});

test('a step keeps its own list and code', async () => {
  const { steps } = await parse(
    `${TITLE}## Steps\n1. Check:\n   - the title\n   - the body\n2. Run:\n\n\`\`\`\na\nb\n\`\`\`\n`,
  );
  expect(steps).toEqual(['Check:\n- the title\n- the body', 'Run:\n```\na\nb\n```']);
});

test("a vendor's server that has no tools has no claim on a variable", () => {
  expect(checkedToolsIn('Set AWS_REGION first.', catalog, [])).toEqual([]);
});

test('a tool is found in any letter case, and a variable or a meta tool is left alone', async () => {
  const { tools } = await parse(
    `${TITLE}## Steps\n1. _github_get_an_issue_ with github_user, $GITHUB_TOKEN and GITHUB_META`,
  );
  expect(tools).toEqual(['GITHUB_GET_AN_ISSUE']);
});

test.each([
  [
    CLEAN.replace('GET_AN_ISSUE', 'GET_ISSUE'),
    'no tool "GITHUB_GET_ISSUE". Did you mean "GITHUB_GET_AN_ISSUE"?',
  ],
  [CLEAN.replace('GITHUB_GET', 'GITHB_GET'), 'Did you mean "GITHUB_GET_AN_ISSUE"?'],
  [CLEAN.replace('GITHUB_GET_AN_ISSUE', 'github_get_a_issue'), 'Did you mean "GITHUB_GET_AN_ISSUE"?'],
  [CLEAN.replace('Pitfalls', 'Pitfals'), 'never see the section "Pitfals".'],
  [CLEAN.replace(TITLE, ''), 'name is missing. Begin the file with a "# Title"'],
  [CLEAN.replace(TITLE, '# Close a bug\n'), 'description is missing.'],
  [TITLE, 'steps are missing. Add a "## Steps" heading'],
  [`---\nname: a\ndescription: Bugs: close one\n---\n${CLEAN}`, 'Line 3 is not valid YAML'],
  [`---\nname: a\n${CLEAN}`, 'front matter'],
  [`${TITLE}## Steps\n${'>'.repeat(60_000)}`, 'nests'],
])('a mistake is named with its fix (%#)', async (markdown, message) => {
  await expect(parse(markdown)).rejects.toMatchObject({
    code: 'invalid_skill',
    message: expect.stringContaining(message),
  });
});
