import { z } from 'zod';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, UPDATES } from '../shared/tags.ts';
import { color, issueId, paging, teamId, text } from './fields.ts';
import { mutate } from './graphql.ts';
import { issueInBrief } from './issue-shapes.ts';
import { CHANGED_ISSUE, teamOfIssue } from './issue-writes.ts';
import { findLabels, findTeam } from './names.ts';
import { listTool, objectTool, type Shape } from './tool-kinds.ts';

const label: Shape = {
  fields: 'id name color description team { id key }',
  schema: () => z.looseObject({ id: z.string(), name: z.string(), color: z.string() }),
};

export const labelTools: Tool[] = [
  listTool({
    slug: 'LINEAR_LIST_LINEAR_LABELS',
    description: 'List the issue labels of one team, or all those in the workspace.',
    keywords: 'show available existing tags categories',
    input: () => z.strictObject({ team_id: teamId.optional(), ...paging }),
    result: ['labels', label],
    async list({ team_id }, app) {
      const id = await findTeam(app, team_id);
      return id ? { within: { kind: 'team', id }, field: 'labels' } : { field: 'issueLabels' };
    },
  }),
  objectTool({
    slug: 'LINEAR_CREATE_LINEAR_LABEL',
    description: 'Define a new issue label for a team or, without team_id, for the whole workspace.',
    keywords: 'make tag category colour',
    tags: CREATES,
    input: () =>
      z.strictObject({
        name: text,
        team_id: teamId.optional(),
        color: color.optional(),
        description: z.string().optional(),
      }),
    result: ['issueLabel', label],
    async run({ team_id, ...rest }, app) {
      const input = { ...rest, teamId: await findTeam(app, team_id) };
      return mutate(
        app,
        'issueLabelCreate',
        { input: ['IssueLabelCreateInput!', input] },
        `issueLabel { ${label.fields} }`,
      );
    },
  }),
  labelling('issueAddLabel', {
    slug: 'LINEAR_ADD_ISSUE_LABEL',
    description: 'Add one label to an issue, keeping those it has.',
    keywords: 'tag mark flag categorize triage ticket',
  }),
  labelling('issueRemoveLabel', {
    slug: 'LINEAR_REMOVE_ISSUE_LABEL',
    description: 'Take one label off an issue, keeping the others.',
    keywords: 'untag unlabel drop clear ticket',
  }),
];

function labelling(mutation: string, facts: { slug: string; description: string; keywords: string }): Tool {
  return objectTool({
    ...facts,
    tags: UPDATES,
    input: () => z.strictObject({ issue_id: issueId, label_id: text.describe("The label's name or id.") }),
    result: ['issue', issueInBrief],
    async run({ issue_id, label_id }, app) {
      const [id] = await findLabels(app, [label_id], () => teamOfIssue(app, issue_id));
      return mutate(app, mutation, { id: ['String!', issue_id], labelId: ['String!', id] }, CHANGED_ISSUE);
    },
  });
}
