import { z } from 'zod';
import { excerpt, nested, view } from '../builder/views.ts';
import { ifSupported } from './graphql.ts';
import type { Shape } from './results.ts';

const ESSENTIALS = `id identifier title description url priority priorityLabel dueDate createdAt updatedAt completedAt
  state { id name type } team { id key name } assignee { id name email } project { id name } cycle { id number name }`;
const PLANNING = ifSupported('estimate parent { id identifier }');
/** The comment or text that a comment replies to, and its author if that is a bot or an outside user. */
export const COMMENT_CONTEXT = 'parentId quotedText botActor { name } externalUser { name }';
const LINKED = 'id identifier title state { name }';

const mainFields = ['identifier', 'title', 'url', 'priorityLabel', 'estimate', 'dueDate', 'updatedAt'];
const nameOnly = nested(view(['name']));
const relations = {
  state: nameOnly,
  assignee: nameOnly,
  project: nameOnly,
  cycle: nested(view(['number'])),
  parent: nested(view(['identifier'])),
  labels: nested(view([], { nodes: nameOnly })),
};

function issueSchema(): z.ZodObject {
  return z.looseObject({
    id: z.string(),
    identifier: z.string(),
    title: z.string(),
    description: z.string().nullable(),
    url: z.string(),
    priority: z.number(),
    state: z.looseObject({ id: z.string(), name: z.string(), type: z.string() }),
    team: z.looseObject({ id: z.string(), key: z.string() }),
    assignee: z.looseObject({ id: z.string(), name: z.string() }).nullable(),
    labels: z.looseObject({ nodes: z.array(z.looseObject({ id: z.string(), name: z.string() })) }),
  });
}

/** Few enough fields that the largest page stays within Linear's limit on the complexity of a request. */
export const issueInBrief: Shape = {
  fields: `${ESSENTIALS} labels(first: 20) { nodes { id name } } ${PLANNING}`,
  schema: issueSchema,
  forAgent: view([...mainFields, 'history'], { ...relations, description: excerpt }),
};

export const issueInFull: Shape = {
  fields: `${ESSENTIALS} startedAt canceledAt archivedAt creator { id name }
    labels(first: 100) { nodes { id name } } ${PLANNING}
    ${ifSupported('branchName attachments { nodes { id title subtitle url } }')}
    ${ifSupported(`children { pageInfo { hasNextPage } nodes { ${LINKED} } }`)}
    ${ifSupported(`relations { nodes { type relatedIssue { ${LINKED} } } }`)}
    ${ifSupported(`inverseRelations { nodes { type issue { ${LINKED} } } }`)}
    comments(first: 50) { pageInfo { hasNextPage } nodes { id body createdAt user { id name } ${ifSupported(COMMENT_CONTEXT)} } }`,
  schema: issueSchema,
};

export const TRANSITIONS =
  'history(first: 25) { nodes { createdAt actor { name } fromState { name } toState { name } } }';
