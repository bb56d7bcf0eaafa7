import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { validate } from '../../base/validation.ts';
import type { SkillPlan } from '../search/results.ts';
import { sectionsOf } from './sections.ts';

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

/** `toolsIn` finds the slugs of the tools that a text names. */
export async function parseSkill(markdown: string, toolsIn: (text: string) => string[]): Promise<Skill> {
  const text = tidy(markdown);
  const [block = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  if (block === '' && text.startsWith('---\n')) {
    throw new TollgateError('invalid_skill', 'The front matter never ends. Put a line of --- after it.');
  }
  const front = await readFrontMatter(yaml);
  const { title, intro, ...sections } = await sectionsOf(text.slice(block.length));
  const { name, description, requests, steps, pitfalls, difficulty } = validate(
    skillSchema,
    {
      name: front.name ?? title,
      description: front.description ?? intro[0],
      difficulty: front.difficulty,
      ...sections,
    },
    'invalid_skill',
  );
  const plan = {
    steps: steps.map(unwrap),
    pitfalls: pitfalls.map(unwrap),
    difficulty: difficulty ?? (steps.length <= 3 ? 'easy' : 'medium'),
  };
  const tools = [...new Set(toolsIn([...plan.steps, ...plan.pitfalls].join('\n')))];
  return {
    markdown,
    plan,
    card: { name, description: unwrap(description), requests: requests.map(unwrap), tools },
  };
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
