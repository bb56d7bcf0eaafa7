import { stripVTControlCharacters } from 'node:util';
import type { Tokens } from 'marked';
import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { validate } from '../../base/validation.ts';
import type { SkillPlan } from '../search/results.ts';

/** What decides whether a skill comes with a search result. */
export interface Card {
  name: string;
  description: string;
  /** Ways that people ask for it. */
  requests: string[];
  /** The slugs of the tools that it names, in order. */
  tools: string[];
}

/** A recipe for one task: which tools, in what order, and what tends to go wrong. */
export interface Skill {
  card: Card;
  plan: SkillPlan;
  markdown: string;
}

const FRONT_MATTER = /^---\n((?:.*\n)*?)---(?:\n|$)/;
/** A chat window puts a whole file in a code block. */
const FENCED = /^(`{3,})\w*\n([\s\S]*)\n\1$/;

const line = (length: number): z.ZodString => z.string().trim().min(1).max(length);
const items = (length: number): z.ZodArray<z.ZodString> => z.array(line(length)).max(30);

const skillSchema = z.object({
  name: z
    .string({ error: 'is missing. Begin the file with a "# Title", or give a name in its front matter.' })
    .transform(
      (name) =>
        name
          .normalize('NFC')
          .toLowerCase()
          .match(/[\p{L}\p{M}\p{N}]+/gu)
          ?.join('-') ?? '',
    )
    .pipe(line(100)),
  description: z
    .string({
      error: 'is missing. Say what the skill does in a paragraph under its title, or in its front matter.',
    })
    .pipe(line(1024)),
  difficulty: line(40).optional(),
  requests: items(200),
  steps: items(2000).min(1, 'are missing. Add a "## Steps" heading with a numbered list under it.'),
  pitfalls: items(2000),
});

type Section = 'intro' | 'requests' | 'steps' | 'pitfalls';

/** A skill's Markdown, sorted into its sections. Each is a list of items. */
type SkillSections = Record<Section, string[]> & { title?: string };

const HEADINGS: Record<Exclude<Section, 'intro'>, RegExp> = {
  requests: /^(example )?requests$|^examples$|^when to use( it| this( skill)?)?$/,
  steps: /^(recommended )?(plan )?steps$|^(plan|instructions)$/,
  pitfalls: /^(known |common )?(pitfalls|gotchas|caveats)$/,
};

/** People also write a heading as a line of its own, such as "**Steps:**". */
const BARE_HEADING = /^[*_]{0,2}[A-Z][A-Za-z ]+[:*_]{0,3}$/gm;
/** The Markdown parser recurses at each level. */
const DEEP_NESTING = /^(?: *(?:>|[-*+]\s|\d+[.)]\s)){20}/m;

/** `toolsIn` finds the slugs of the tools that a text names. */
export async function parseSkill(markdown: string, toolsIn: (text: string) => string[]): Promise<Skill> {
  const text = tidy(markdown);
  const [block = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  if (block === '' && text.startsWith('---\n')) {
    throw new TollgateError('invalid_skill', 'The front matter never ends. Put a line of --- after it.');
  }
  const front = await readFrontMatter(yaml);
  const { title, intro, ...sections } = await sectionsOf(text.slice(block.length));
  const about = { name: front.name ?? title, description: front.description ?? intro[0] };
  const skill = validate(
    skillSchema,
    { ...about, difficulty: front.difficulty, ...sections },
    'invalid_skill',
  );
  const { name, description, requests, steps, pitfalls, difficulty } = skill;
  const plan = {
    steps: steps.map(unwrap),
    pitfalls: pitfalls.map(unwrap),
    difficulty: difficulty ?? (steps.length <= 3 ? 'easy' : 'medium'),
  };
  const tools = [...new Set(toolsIn([...plan.steps, ...plan.pitfalls].join('\n')))];
  const card = { name, description: unwrap(description), requests: requests.map(unwrap), tools };
  return { markdown, plan, card };
}

/** Undoes what editors, terminals and chat windows do to Markdown. */
function tidy(markdown: string): string {
  const lines = stripVTControlCharacters(markdown)
    .replace(/[\ufeff\u200b]/g, '')
    .replaceAll('\u00a0', ' ')
    .replaceAll('\\_', '_')
    .split(/\r\n?|\n/)
    .map((each) => each.trimEnd());
  const margin = lines.find(Boolean)?.match(/^\s*/)?.[0] ?? '';
  const text = lines
    .map((each) =>
      (each.startsWith(margin) ? each.slice(margin.length) : each).replace(/^( *)[•–]\s/, '$1- '),
    )
    .join('\n')
    .trim();
  return FENCED.exec(text)?.[2]?.trim() ?? text;
}

/** Joins lines that were broken only to fit the page. */
function unwrap(text: string): string {
  return text.includes('```') ? text : text.replace(/\n *(?![ \n]|[-*+] |\d+[.)] )/g, ' ');
}

async function readFrontMatter(yaml: string): Promise<Record<string, unknown>> {
  if (yaml.trim() === '') return {};
  const { load, FAILSAFE_SCHEMA, YAMLException } = await import('js-yaml');
  try {
    return Object(load(yaml, { schema: FAILSAFE_SCHEMA }));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new TollgateError(
      'invalid_skill',
      `Line ${(error.mark?.line ?? 0) + 2} is not valid YAML: ${error.reason}. Put a value that has a colon in quotes.`,
    );
  }
}

async function sectionsOf(text: string): Promise<SkillSections> {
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
