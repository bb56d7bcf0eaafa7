import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { startNotion } from '../../../../test/support/notion-workspace.ts';
import { HOUR, MINUTE, SECOND } from '../../../base/clock.ts';
import notion from '../index.ts';

/** Starts a trigger. The poll that it returns first moves the clock on. */
async function watch({ app, state }, slug, config) {
  const trigger = notion.triggers.find((each) => each.slug === `NOTION_${slug}`);
  const watcher = trigger.prepare({ interval: 1, ...config });
  let stored = JSON.stringify(await watcher.start(app, state.now));
  return async (wait = SECOND) => {
    state.now += wait;
    const { events, cursor } = await watcher.poll(app, JSON.parse(stored), state.now);
    stored = JSON.stringify(cursor);
    for (const { data } of events) z.fromJSONSchema(trigger.payloadSchema()).parse(data);
    return events;
  };
}

describe('additions', () => {
  it.each([
    ['PAGE_ADDED_TO_DATABASE', 'database_id', 'INSERT_ROW_DATABASE', 'database_id', {}],
    ['PAGE_ADDED_TRIGGER', 'parent_page_id', 'CREATE_NOTION_PAGE', 'parent_id', { title: 'A' }],
    ['COMMENTS_ADDED_TRIGGER', 'block_id', 'CREATE_COMMENT', 'parent_page_id', { comment: { content: 'A' } }],
  ])(
    '%s tells old from new within one minute, across pages and after a long gap',
    async (slug, key, action, parent, args) => {
      const workspace = await startNotion();
      const id = key === 'database_id' ? workspace.database.id : workspace.home;
      const add = async () => (await workspace.see(action, { [parent]: id, ...args })).id;
      workspace.state.pageSize = 2;
      await add();
      const poll = await watch(workspace, slug, { [key]: id });
      const keys = async (wait) => (await poll(wait)).map((event) => event.key);

      expect(await keys()).toEqual([]);
      const three = [await add(), await add(), await add()];
      expect(await keys()).toEqual(three);
      const one = await add();
      expect(await keys(HOUR)).toEqual([one]);
      expect([await keys(), await keys(HOUR)]).toEqual([[], []]);
    },
  );
});

describe.each([
  ['PAGE_UPDATED_TRIGGER', (page_id) => ({ page_id })],
  ['ALL_PAGE_EVENTS_TRIGGER', () => ({})],
])('%s', (slug, configFor) => {
  async function startEditing() {
    const workspace = await startNotion();
    const edit = () =>
      workspace.see('ADD_MULTIPLE_PAGE_CONTENT', { parent_block_id: workspace.home, markdown: 'More' });
    await edit();
    return { edit, poll: await watch(workspace, slug, configFor(workspace.home)) };
  }

  it('does not report an edit from seconds before it began', async () => {
    const { poll } = await startEditing();
    expect([await poll(), await poll(MINUTE), await poll(HOUR)]).toEqual([[], [], []]);
  });

  it('reports an edit from seconds after it began', async () => {
    const { edit, poll } = await startEditing();
    await edit();
    expect(await poll(MINUTE)).toMatchObject([{ data: { event_type: 'page_updated' } }]);
    expect(await poll(MINUTE)).toEqual([]);
  });

  it('reports each minute of edits once, after the last of them', async () => {
    const { edit, poll } = await startEditing();
    await poll(5 * MINUTE);
    await edit();
    expect(await poll()).toEqual([]);
    await edit();
    const first = await poll(MINUTE);
    await edit();
    const second = await poll(HOUR);
    expect(new Set([...first, ...second].map(({ key }) => key)).size).toBe(2);
    expect(await poll()).toEqual([]);
  });
});

it('tells new pages from edited ones across the workspace', async () => {
  const workspace = await startNotion();
  const { see, database, state } = workspace;
  state.pageSize = 2;
  const poll = await watch(workspace, 'ALL_PAGE_EVENTS_TRIGGER');
  const kinds = async () => (await poll(2 * MINUTE)).map(({ data }) => data.event_type);
  const pages = await Promise.all(
    ['A', 'B', 'C'].map((title) => see('CREATE_NOTION_PAGE', { parent_id: database.id, title })),
  );
  expect(await kinds()).toEqual(['page_added', 'page_added', 'page_added']);
  await see('UPDATE_PAGE', { page_id: pages[0].id, icon: '🚀' });
  expect(await kinds()).toEqual(['page_updated']);
});
