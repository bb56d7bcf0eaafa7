import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { startNotion } from '../../../../test/support/notion-workspace.ts';
import { toBlocks } from './block-arguments.ts';
import { loadMarkdown } from './from-markdown.ts';
import { plainText } from './rich-text.ts';
import { blockToMarkdown, textToMarkdown } from './to-markdown.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const outline = (blocks, indent = '') =>
  blocks.flatMap((block) => [
    indent + blockToMarkdown(block),
    ...outline(block.children ?? block[block.type].children ?? [], `${indent}  `),
  ]);

async function startPage() {
  const workspace = await startNotion();
  const { home, see, run } = workspace;
  return {
    ...workspace,
    add: (markdown, args) => see('ADD_MULTIPLE_PAGE_CONTENT', { parent_block_id: home, markdown, ...args }),
    blocks: async (block_id = home) =>
      (await run('FETCH_ALL_BLOCK_CONTENTS', { block_id, recursive: true })).full.results,
  };
}

describe('Markdown', () => {
  it.each([
    ['# One\n\n###### Six', ['# One', '### Six']],
    ['\uFEFF# Saved on Windows\r\n\r\nText\r\n', ['# Saved on Windows', 'Text']],
    [
      '**a** *b* ~~c~~ `d` [e](https://x.org/?a=1&amp;b=2)',
      ['**a** *b* ~~c~~ `d` [e](https://x.org/?a=1&b=2)'],
    ],
    ['- a\n  1. b\n- [x] c\n\n- [ ] d', ['- a', '  1. b', '- [x] c', '- [ ] d']],
    ['> Said\n>\n> - so', ['> Said', '  - so']],
    [
      '```py title=a\n*x* &amp;\n```\n\n```klingon\nx\n```',
      ['```python\n*x* &amp;\n```', '```plain text\nx\n```'],
    ],
    ['|a|b|\n|-|-|\n|1<br>2|\\||', ['', '  | a | b |', '  | 1\n2 | \\| |']],
    ['![A cat](https://x.org/a.png)\n\n---', ['![A cat](https://x.org/a.png)', '---']],
    [
      'R&amp;D, &amp;lt; and &#38;amp; take ~5 to ~10 <days>',
      ['R&D, \\&lt; and \\&amp; take ~5 to ~10 \\<days>'],
    ],
    ['<details>kept</details>', ['\\<details>kept\\</details>']],
  ])('reads %j', async (markdown, lines) => {
    expect(outline(await toBlocks(markdown))).toEqual(lines);
  });

  it('keeps a link that Notion would refuse as text', async () => {
    const [{ paragraph }] = await toBlocks('See [setup](./setup.md).');
    expect(paragraph.rich_text).toEqual([{ type: 'text', text: { content: 'See [setup](./setup.md).' } }]);
  });

  it('shows text so that writing it back changes nothing', async () => {
    const { inline } = await loadMarkdown();
    const words = fc
      .string({ unit: fc.constantFrom(...'ab_*`[]()\\~ é&lt;>'), minLength: 1 })
      .filter((text) => text.trim() === text);
    await fc.assert(
      fc.property(words, fc.boolean(), (content, code) => {
        expect(plainText(inline(textToMarkdown([{ text: { content }, annotations: { code } }])))).toBe(
          content,
        );
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("takes Composio's short blocks and Notion's own", async () => {
    const blocks = await toBlocks('', [
      { content_block: { block_property: 'to_do', content: 'Buy *milk*', bold: true, color: 'default' } },
      { content: '## Plan\n\n- one' },
      { block_property: 'image', link: 'https://x.org/a.png' },
      {
        object: 'block',
        toggle: { rich_text: [{ text: { content: 'More' } }] },
        children: [{ content: 'Inside' }],
      },
    ]);
    expect(outline(blocks)).toEqual([
      '- [ ] **Buy** ***milk***',
      '## Plan',
      '- one',
      '![image](https://x.org/a.png)',
      'More',
      '  Inside',
    ]);
  });

  it.each([
    ['', [{ block_property: 'image' }], 'needs the URL in "link"'],
    ['', [{ content: 'a', block_property: 'title' }], "A block's block_property is not right"],
    ['', [{ type: 'paragraph' }], 'A block must have "content"'],
    ['>'.repeat(20_000), [], 'nests too deeply'],
  ])('explains what cannot be a block (%#)', async (markdown, blocks, message) => {
    await expect(toBlocks(markdown, blocks)).rejects.toThrow(message);
  });
});

describe("Notion's limits", () => {
  it.each([
    ['250 blocks', times(250, (index) => `- ${index}`).join('\n')],
    ['seven levels', times(7, (index) => `${'  '.repeat(index)}- ${index}`).join('\n')],
    ['150 children', `- top\n${times(150, (index) => `  - ${index}`).join('\n')}\n- next`],
    ['1,200 nested blocks', times(12, () => `- top\n${'  - child\n'.repeat(99)}`).join('')],
    [
      'a table of 130 rows, deep in a list',
      `- a\n  - b\n\n    |h|\n    |-|\n${times(130, (index) => `    |${index}|`).join('\n')}`,
    ],
  ])('writes %s whole and in order', async (_name, markdown) => {
    const { add, blocks } = await startPage();
    await add(markdown);
    expect(outline(await blocks())).toEqual(outline(await toBlocks(markdown)));
  });

  it.each([
    ['emoji across the cut', `a${'🚀'.repeat(3000)}`],
    ['750 KB of it', '語'.repeat(250_000)],
    ['300 changes of style', '**a** b '.repeat(150).trim()],
  ])('writes a long paragraph with %s', async (_name, markdown) => {
    const { add, blocks } = await startPage();
    await add(markdown);
    expect((await blocks()).map(blockToMarkdown).join('')).toBe(markdown);
  });

  it('keeps the order of a long insertion', async () => {
    const { add, blocks } = await startPage();
    const { results } = await add('first\n\nlast');
    expect((await add(times(120, String).join('\n\n'), { after: results[0].id })).results).toHaveLength(120);
    expect(outline(await blocks())).toEqual(['first', ...times(120, String), 'last']);
  });

  it('waits out a rate limit, and says how far it got after another failure', async () => {
    const { see, home, state, sent } = await startPage();
    const statuses = [429, undefined, 500];
    state.intercept = ({ method }) => {
      const status = method === 'PATCH' ? statuses.shift() : undefined;
      return status && { object: 'error', status, message: 'No.' };
    };
    const creating = see('CREATE_NOTION_PAGE', {
      parent_id: home,
      title: 'Long',
      markdown: '- a\n'.repeat(150),
    });
    await expect(creating).rejects.toThrow(
      /500: No\. 100 of the 150 blocks were added.* The page itself was created, as [\da-f-]{36}/,
    );
    expect(sent('POST pages')).toHaveLength(1);
  });

  it('stops reading at max_blocks and max_depth', async () => {
    const { add, see, home } = await startPage();
    await add('- a\n  - b\n    - c\n- d');
    const read = (args) => see('FETCH_ALL_BLOCK_CONTENTS', { page_url: home, recursive: true, ...args });
    expect(await read({ max_blocks: 2 })).toMatchObject({
      truncated: true,
      results: [{ children: [{ markdown: '- b' }] }],
    });
    expect(await read({ max_blocks: 4 })).toMatchObject({ truncated: false });
    expect((await read({ max_depth: 1 })).results[0]).toEqual({
      id: expect.any(String),
      type: 'bulleted_list_item',
      markdown: '- a',
      has_children: true,
    });
  });
});

describe('replacing content', () => {
  it('keeps subpages, and a backup if asked', async () => {
    const { add, blocks, see, home } = await startPage();
    await add('old\n\nolder');
    await see('CREATE_NOTION_PAGE', { parent_id: home, title: 'Subpage' });
    const replace = (args) => see('REPLACE_PAGE_CONTENT', { page_id: home, markdown: '# New', ...args });
    expect(await replace({ dry_run: true })).toMatchObject({ appended_count: 1, archived_count: 2 });
    const { backup_page_id } = await replace({ create_backup: true });
    expect(outline(await blocks())).toEqual(['Subpage', 'Subpage', '# New']);
    expect(outline(await blocks(backup_page_id))).toEqual(['old', 'older']);
  });

  it('deletes nothing if the new content is refused', async () => {
    const { add, blocks, see, home, state } = await startPage();
    await add('old');
    state.intercept = ({ method }) =>
      method === 'PATCH' ? { object: 'error', status: 400, message: 'No.' } : undefined;
    await expect(see('REPLACE_PAGE_CONTENT', { page_id: home, markdown: 'new' })).rejects.toThrow('400: No.');
    expect(outline(await blocks())).toEqual(['old']);
  });
});
