import type { Reach } from '../../engine/toolkit/tool.ts';
import { toolDefiner } from '../builder/tool.ts';
import type { Repository } from './fields.ts';

export const defineTool = toolDefiner({ scopes: () => ['repo'] });

/** The `reach` of a write that changes the repository that it names, and goes nowhere else. */
export function itsRepository({ owner, repo }: Repository): Reach {
  return { repositories: [`${owner}/${repo}`] };
}
