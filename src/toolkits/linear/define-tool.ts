import { toolDefiner } from '../builder/tool.ts';
import { sendGraphql } from './graphql.ts';

export const defineTool = toolDefiner({
  scopes: (tags) => (tags.includes('readOnlyHint') ? ['read'] : ['read', 'write']),
  // Composio has renamed some arguments from `issue_id` to `issueId`, and code may use either.
  acceptsCamelCase: true,
  sendGraphql,
});
