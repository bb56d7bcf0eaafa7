import { z } from 'zod';
import { pathSegment } from '../../engine/toolkit/path.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { CREATES, READS, UPDATES } from '../shared/tags.ts';
import { view } from '../shared/views.ts';
import { endpoint } from './endpoint.ts';
import { inIssue, inRepository, paging, text } from './fields.ts';
import { one, page, type Resource } from './results.ts';

const label: Resource = {
  schema: () => z.looseObject({ name: z.string(), color: z.string(), description: z.string().nullable() }),
  brief: view(['name', 'description']),
  full: view(['name', 'description', 'color']),
};

export const labelTools: Tool[] = [
  endpoint({
    slug: 'GITHUB_ADD_LABELS_TO_AN_ISSUE',
    description: 'Add labels to an issue or a pull request, keeping those it has. Returns all of its labels.',
    keywords: 'tag mark flag categorize triage ticket pr',
    tags: UPDATES,
    route: 'POST /repos/{owner}/{repo}/issues/{issue_number}/labels',
    input: () => z.strictObject({ ...inIssue, labels: z.array(text).min(1).describe('Label names.') }),
    result: page('labels', label),
  }),
  endpoint({
    slug: 'GITHUB_REMOVE_A_LABEL_FROM_AN_ISSUE',
    description: 'Take one label off an issue or a pull request. Returns the labels that remain.',
    keywords: 'untag unlabel drop clear ticket pr',
    tags: UPDATES,
    route: 'DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}',
    input: () => z.strictObject({ ...inIssue, name: pathSegment.describe("The label's name.") }),
    result: page('labels', label),
  }),
  endpoint({
    slug: 'GITHUB_LIST_LABELS_FOR_A_REPOSITORY',
    description: 'List the labels that a repository defines. Use it to choose among them before labelling.',
    keywords: 'show available existing tags categories repo',
    tags: READS,
    route: 'GET /repos/{owner}/{repo}/labels',
    input: () => z.strictObject({ ...inRepository, ...paging }),
    result: page('labels', label),
  }),
  endpoint({
    slug: 'GITHUB_CREATE_A_LABEL',
    description: 'Define a new label in a repository, with a name and a color.',
    keywords: 'make category colour repo',
    tags: CREATES,
    route: 'POST /repos/{owner}/{repo}/labels',
    input: () =>
      z.strictObject({
        ...inRepository,
        name: text,
        color: z
          .string()
          .regex(/^#?[\da-fA-F]{6}$/, 'must be six hex digits, such as "d73a4a".')
          .transform((color) => color.replace('#', ''))
          .optional(),
        description: z.string().max(100).optional(),
      }),
    result: one(label),
  }),
];
