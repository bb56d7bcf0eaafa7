import { z } from 'zod';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import { view } from '../shared/views.ts';
import { inIssue, text } from './fields.ts';
import { listFrom } from './replies.ts';
import { pageView } from './views.ts';

const addLabels = defineTool({
  slug: 'GITHUB_ADD_LABELS_TO_AN_ISSUE',
  description: 'Add labels to an issue or a pull request, keeping those it has. Returns all of its labels.',
  keywords: 'tag mark categorize triage ticket pr',
  tags: ['updateHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () => z.strictObject({ ...inIssue, labels: z.array(text).min(1).describe('Label names.') }),
  output: () => z.looseObject({ labels: z.array(z.looseObject({ name: z.string(), color: z.string() })) }),
  run: async ({ owner, repo, issue_number, ...body }, app) =>
    listFrom(
      await app({ method: 'POST', path: path`/repos/${owner}/${repo}/issues/${issue_number}/labels`, body }),
      'labels',
    ),
  forAgent: pageView('labels', view(['name', 'description'])),
});

export const labelTools: Tool[] = [addLabels];
