import { z } from 'zod';
import { lazily } from '../../engine/toolkit/schema.ts';
import type { Tool } from '../../engine/toolkit/tool.ts';
import { choice, flag, group, id, integer, optional, text, texts } from '../builder/fields.ts';
import { defineTool } from '../builder/tool.ts';

export const PERSON = { id: Number, username: String, email: String };

const TASK = {
  id: String,
  custom_id: String,
  name: String,
  url: String,
  status: { status: String },
  priority: { priority: String },
  assignees: [PERSON],
  tags: [{ name: String }],
  due_date: String,
  parent: String,
  list: { id: String, name: String },
};

const TASKS = { tasks: [TASK], last_page: Boolean };

export const inTask = lazily(() => ({ task_id: id("The task's id.") }));
export const inList = lazily(() => ({ list_id: id("The list's id.") }));
export const inWorkspace = lazily(() => ({
  team_id: id("The workspace's id, from CLICKUP_GET_AUTHORIZED_TEAMS_WORKSPACES."),
}));

const time = (meaning: string): z.ZodInt => integer(`${meaning}, in milliseconds since 1970.`, 0);
const people = (description: string): z.ZodArray<z.ZodInt> => z.array(z.int()).describe(description);

const filters = lazily(() =>
  optional({
    statuses: texts('Only tasks with one of these statuses.'),
    assignees: z.array(id("A user's id.")).describe('Only tasks of these users.'),
    tags: texts('Only tasks with one of these tags.'),
    due_date_gt: time('Only tasks due after this'),
    due_date_lt: time('Only tasks due before this'),
    include_closed: flag('Default: false.'),
    subtasks: flag('Include subtasks. Default: false.'),
    order_by: choice(['created', 'updated', 'due_date'], 'Default: created.'),
    page: integer('The page of 100 tasks, from 0.', 0),
  }),
);

const details = lazily(() =>
  optional({
    description: text('Plain text.'),
    markdown_content: text('The description as Markdown, instead.'),
    status: text("One of the list's statuses, from CLICKUP_GET_LIST."),
    priority: integer('1 is urgent, 2 high, 3 normal and 4 low.', 1, 4),
    due_date: time('When it is due'),
    due_date_time: flag('Whether due_date has a time of day. Default: false.'),
    start_date: time('When it starts'),
    time_estimate: integer('In milliseconds.', 0),
    parent: text('The task that it is a subtask of.'),
  }),
);

/** ClickUp takes a list only as `name[]`. */
function withBrackets<Value>(args: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [Array.isArray(value) ? `${name}[]` : name, value]),
  );
}

const list = defineTool({
  slug: 'CLICKUP_GET_TASKS',
  description: 'List or filter the tasks of one ClickUp list.',
  keywords: 'todos tickets backlog open',
  request: 'GET /list/{list_id}/task',
  input: () => ({ ...inList(), ...filters() }),
  query: (args) => withBrackets(args),
  output: TASKS,
});

const search = defineTool({
  slug: 'CLICKUP_GET_FILTERED_TEAM_TASKS',
  description: 'Find tasks across a whole ClickUp workspace, by assignee, status, tag or due date.',
  keywords: 'search my todos overdue assigned',
  request: 'GET /team/{team_id}/task',
  input: () => ({ ...inWorkspace(), ...filters() }),
  query: (args) => withBrackets(args),
  output: TASKS,
});

const get = defineTool({
  slug: 'CLICKUP_GET_TASK',
  description: 'Get a ClickUp task, with its description, checklists and custom fields.',
  keywords: 'todo ticket read details',
  request: 'GET /task/{task_id}',
  input: () => ({ ...inTask(), include_subtasks: flag('Default: false.').optional() }),
  output: {
    ...TASK,
    description: String,
    attachments: [{ title: String, url: String }],
    checklists: Array,
    custom_fields: Array,
    subtasks: [TASK],
  },
});

const create = defineTool({
  slug: 'CLICKUP_CREATE_TASK',
  description: 'Add a task or a subtask to a ClickUp list.',
  keywords: 'new todo ticket file assign',
  request: 'POST /list/{list_id}/task',
  input: () => ({
    ...inList(),
    name: text("The task's title."),
    ...details(),
    ...optional({ assignees: people('The ids of the users to assign.'), tags: texts('Tag names.') }),
  }),
  output: TASK,
});

const update = defineTool({
  slug: 'CLICKUP_UPDATE_TASK',
  description: "Change a ClickUp task's status, assignees, dates or text.",
  keywords: 'edit complete close done move reassign todo',
  request: 'PUT /task/{task_id}',
  input: () => ({
    ...inTask(),
    ...details(),
    ...optional({
      name: text('A new title.'),
      assignees: group('Who to add and remove.', {
        add: people('User ids.').default([]),
        rem: people('User ids.').default([]),
      }),
      archived: flag('Archive it, or bring it back.'),
    }),
  }),
  output: TASK,
});

export const taskTools: Tool[] = [list, search, get, create, update];
