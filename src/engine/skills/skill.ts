import type { Plan } from '../search/results.ts';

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
  plan: Plan;
  markdown: string;
}
