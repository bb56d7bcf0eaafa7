import type { Token, Tokens } from 'marked';
import { TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';

type Section = 'intro' | 'requests' | 'steps' | 'pitfalls';

/** A skill's Markdown, sorted into its sections. Each is a list of items. */
export type Outline = Record<Section, string[]> & { title?: string };

const HEADINGS: Record<Exclude<Section, 'intro'>, RegExp> = {
  requests: /^(example )?requests$|^examples$|^when to use( it| this( skill)?)?$/,
  steps: /^(recommended )?(plan )?steps$|^(plan|instructions)$/,
  pitfalls: /^(known |common )?(pitfalls|gotchas|caveats)$/,
};

export async function outlineOf(body: string): Promise<Outline> {
  const { Lexer } = await import('marked');
  const outline: Outline = { intro: [], requests: [], steps: [], pitfalls: [] };
  let section: Section = 'intro';
  let depth = 0;
  /** A subheading begins an item, and all that is under it belongs to that item. */
  let isUnderSubheading = false;

  for (const block of new Lexer().blockTokens(body)) {
    const items = outline[section];
    const opened = sectionOpenedBy(block);
    if (opened) {
      [section, depth, isUnderSubheading] = [opened, block.type === 'heading' ? block.depth : 2, false];
    } else if (block.type === 'heading' && section === 'intro' && outline.title === undefined) {
      outline.title = block.text;
    } else if (block.type === 'heading') {
      if (section === 'intro' || block.depth <= depth) throw unknownSection(block.text);
      items.push(block.text.replace(/^(step )?\d+[.:)] */i, ''));
      isUnderSubheading = true;
    } else if (block.type === 'list' && !isUnderSubheading) {
      items.push(...block.items.map(({ text }: Tokens.ListItem) => text));
    } else if (!['space', 'hr'].includes(block.type) && !block.raw.trimStart().startsWith('<!--')) {
      const continues = items.length > 0 && (isUnderSubheading || block.type !== 'paragraph');
      items.push(continues ? `${items.pop()}\n${block.raw.trim()}` : block.raw.trim());
    }
  }
  return outline;
}

/** People also write a heading as a line of its own, such as "**Steps:**". */
function sectionOpenedBy(block: Token): Section | undefined {
  if (block.type !== 'heading' && block.type !== 'paragraph') return undefined;
  const text: string = block.text
    .replace(/[^\p{L} ]/gu, '')
    .trim()
    .toLowerCase();
  return (['requests', 'steps', 'pitfalls'] as const).find((section) => HEADINGS[section].test(text));
}

function unknownSection(heading: string): TollgateError {
  const shown = heading.slice(0, 60);
  return new TollgateError(
    'invalid_skill',
    `Agents would never see the section "${shown}". A skill has only Requests, Steps and Pitfalls.` +
      didYouMean(shown, ['Requests', 'Steps', 'Pitfalls']),
  );
}
