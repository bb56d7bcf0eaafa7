import type { Tokens } from 'marked';
import { TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';

type Section = 'intro' | 'requests' | 'steps' | 'pitfalls';

/** A skill's Markdown, sorted into its sections. Each is a list of items. */
export type SkillSections = Record<Section, string[]> & { title?: string };

const HEADINGS: Record<Exclude<Section, 'intro'>, RegExp> = {
  requests: /^(example )?requests$|^examples$|^when to use( it| this( skill)?)?$/,
  steps: /^(recommended )?(plan )?steps$|^(plan|instructions)$/,
  pitfalls: /^(known |common )?(pitfalls|gotchas|caveats)$/,
};

/** People also write a heading as a line of its own, such as "**Steps:**". */
const BARE_HEADING = /^[*_]{0,2}[A-Z][A-Za-z ]+[:*_]{0,3}$/gm;
/** The Markdown parser recurses at each level. */
const DEEP_NESTING = /^(?: *(?:>|[-*+]\s|\d+[.)]\s)){20}/m;

export async function sectionsOf(text: string): Promise<SkillSections> {
  if (DEEP_NESTING.test(text)) {
    throw new TollgateError('invalid_skill', 'The skill nests lists or quotations 20 deep. Flatten them.');
  }
  const body = text.replace(BARE_HEADING, (line) => (sectionCalled(line) ? `## ${line}` : line));
  const { Lexer } = await import('marked');
  const outline: SkillSections = { intro: [], requests: [], steps: [], pitfalls: [] };
  let section: Section = 'intro';
  let depth = 0;
  /** A subheading begins an item, and all that is under it belongs to that item. */
  let isUnderSubheading = false;

  for (const block of new Lexer().blockTokens(body)) {
    const items = outline[section];
    const opened = block.type === 'heading' && sectionCalled(block.text);
    if (opened) {
      [section, depth, isUnderSubheading] = [opened, block.depth, false];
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

function sectionCalled(heading: string): Section | undefined {
  const text = heading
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
