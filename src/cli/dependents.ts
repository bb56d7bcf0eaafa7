import { DEPENDENT_HEADINGS } from '../client/dependent-headings.ts';
import type { Dependent } from '../client/index.ts';
import { cancelled } from './exit.ts';
import { agrees } from './prompts.ts';
import { note } from './terminal.ts';

const MAX_NAMED = 20;

export const AFTER_DISCONNECT =
  'Connect an account again, and see what is still failing with: tollgate triggers list';

/** One line for each kind of dependent. Every line starts with a line break. */
export function dependentLines(dependents: Dependent[]): string {
  return Array.from(
    Map.groupBy(dependents, ({ object }) => object),
    ([object, all]) => {
      const isNamed = object === 'trigger' || object === 'environment';
      const names = all.slice(0, MAX_NAMED).map(({ id, name }) => (isNamed ? name : `${id} (${name})`));
      if (all.length > MAX_NAMED) names.push(`and ${all.length - MAX_NAMED} more`);
      return `\n  ${DEPENDENT_HEADINGS[object]}: ${names.join(', ')}`;
    },
  ).join('');
}

/**
 * At a terminal, lists what depends on a thing and asks before deleting it. A script is told afterwards instead.
 * With `asksAlways`, it asks even if nothing depends on the thing, and the default answer is yes.
 */
export async function confirmDeletion(
  question: string,
  find: () => Promise<Dependent[]>,
  { yes, asksAlways = false }: { yes?: boolean; asksAlways?: boolean },
): Promise<void> {
  if (yes || !process.stdin.isTTY) return;
  const dependents = await find();
  if (dependents.length > 0) note(`These depend on it:${dependentLines(dependents)}`);
  else if (!asksAlways) return;
  if (!(await agrees(question, asksAlways))) throw cancelled();
}

/** `sentence`, followed by what depended on the deleted thing and how to fix that. */
export function withDependents(sentence: string, dependents: Dependent[], fix: string): string {
  return dependents.length === 0
    ? sentence
    : `${sentence}\nThese depended on it:${dependentLines(dependents)}\n${fix}`;
}
