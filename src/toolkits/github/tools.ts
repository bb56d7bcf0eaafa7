import type { Tool } from '../../engine/toolkit/tool.ts';
import { branchTools } from './branches.ts';
import { collaboratorTools } from './collaborators.ts';
import { commentTools } from './comments.ts';
import { commitFiles } from './commit-files.ts';
import { commitTools } from './commits.ts';
import { contentTools } from './contents.ts';
import { fileWriteTools } from './file-writes.ts';
import { findTools } from './find.ts';
import { gistTools } from './gists.ts';
import { issueListTools } from './issue-lists.ts';
import { issueTools } from './issues.ts';
import { labelTools } from './labels.ts';
import { milestoneTools } from './milestones.ts';
import { notificationTools } from './notifications.ts';
import { pullChangeTools } from './pull-changes.ts';
import { pullTools } from './pulls.ts';
import { releaseTools } from './releases.ts';
import { repositoryTools } from './repositories.ts';
import { reviewTools } from './reviews.ts';
import { runTools } from './runs.ts';
import { searchTools } from './search.ts';
import { starTools } from './stars.ts';
import { userTools } from './users.ts';
import { workflowTools } from './workflows.ts';

export const tools: Tool[] = [
  ...issueTools,
  ...issueListTools,
  ...commentTools,
  ...labelTools,
  ...milestoneTools,
  ...pullTools,
  ...pullChangeTools,
  ...reviewTools,
  ...repositoryTools,
  ...contentTools,
  ...fileWriteTools,
  commitFiles,
  ...commitTools,
  ...branchTools,
  ...releaseTools,
  ...workflowTools,
  ...runTools,
  ...searchTools,
  ...findTools,
  ...gistTools,
  ...notificationTools,
  ...starTools,
  ...collaboratorTools,
  ...userTools,
];
