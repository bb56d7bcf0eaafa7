import { describe, expect, it } from 'vitest';
import { PEOPLE, startNotion } from '../../../test/support/notion-workspace.ts';
import { readValue } from './databases/read-values.ts';
import { idIn } from './fields.ts';
import notion from './index.ts';

const ID = '59833787-2cf9-4fdf-8782-e53db20768a5';
const BARE = ID.replaceAll('-', '');
const OTHER = 'f'.repeat(32);

describe('ids and accounts', () => {
  it.each([
    [` ${ID.toUpperCase()} `, 'page'],
    [`https://www.notion.so/acme/Cafe-2026-${BARE}?pvs=4#${OTHER}`, 'page'],
    [`acme.notion.site/${BARE}/`, 'page'],
    [`https://www.notion.so/${OTHER}?v=${OTHER}&p=${BARE}`, 'page'],
    [`https://www.notion.so/${BARE}?v=${OTHER}&p=${OTHER}`, 'database'],
    [`https://www.notion.so/Plan-${OTHER}#${BARE}`, 'block'],
    [`collection://${ID}`, 'database'],
  ])('finds the id in %s', (written, kind) => {
    expect(idIn(written, kind)).toBe(ID);
  });

  it('says how to find an id, and how to share a page', async () => {
    const { see, app } = await startNotion();
    await expect(see('RETRIEVE_PAGE', { page_id: 'Roadmap' })).rejects.toThrow(
      'not a title. NOTION_SEARCH_NOTION_PAGE',
    );
    await expect(see('RETRIEVE_PAGE', { page_id: ID })).rejects.toThrow(/404: Could not find.*Connections/);
    await expect(see('CREATE_NOTION_PAGE', { parent_id: ID, title: 'A' })).rejects.toThrow(
      'sees no page or database',
    );
    expect(await notion.identify(app)).toEqual({ name: 'Agent (Acme)' });
  });

  it("takes a database's id or its data source's, and asks which when there are several", async () => {
    const { see, database } = await startNotion();
    const [source] = database.data_sources;
    for (const parent_id of [database.id, source.id])
      await see('CREATE_NOTION_PAGE', { parent_id, title: 'Row' });
    const first = await see('QUERY_DATABASE', { database_id: database.id, page_size: 1 });
    const last = await see('QUERY_DATABASE', { database_id: source.id, start_cursor: first.next_cursor });
    expect([first.has_more, last.has_more, last.results.length]).toEqual([true, false, 1]);

    database.data_sources.push({ id: ID, name: 'Archive' });
    await expect(see('QUERY_DATABASE', { database_id: database.id })).rejects.toThrow(
      `Main (${source.id}), Archive (${ID})`,
    );
  });
});

describe('values of rows', () => {
  const read = {
    Task: 'Launch *now*',
    Notes: '語'.repeat(2500),
    Points: 0,
    Done: false,
    Status: 'Not started',
    Priority: 'High',
    Tags: ['Web', 'New'],
    Due: { start: '2026-01-31T09:00:00-05:00', end: '2026-02-01T09:00:00-05:00' },
    Owner: [{ id: PEOPLE[0].id }, { id: PEOPLE[2].id }],
    Blocks: [ID],
    Link: null,
    Files: [{ name: 'a.pdf', url: 'https://x.org/a.pdf' }],
  };
  const asText = {
    ...read,
    Points: '0',
    Done: 'False',
    Status: 'not started',
    Priority: 'high',
    Tags: 'web, New',
    Due: `${read.Due.start}/${read.Due.end}`,
    Owner: 'mona lisa,sam.b@example.com',
    Blocks: `https://www.notion.so/A-${BARE}`,
    Link: '',
    Files: 'https://x.org/a.pdf',
  };

  it.each([
    ['as they were read', read],
    [
      "in Composio's list",
      Object.entries(asText).map(([name, value]) => ({ name: name.toLowerCase(), type: 'rich_text', value })),
    ],
  ])('writes them %s', async (_form, properties) => {
    const { see, database } = await startNotion();
    const { id } = await see('INSERT_ROW_DATABASE', { database_id: database.id, properties });
    expect((await see('FETCH_ROW', { page_id: id })).properties).toEqual(read);
  });

  it("changes only what is given, clears with null, and takes Notion's own form", async () => {
    const { see, sent, database } = await startNotion();
    const { id } = await see('INSERT_ROW_DATABASE', { database_id: database.id, properties: read });
    const held = { name: 'a.png', url: 'https://files.example.com/a.png?X-Amz-Signature=1' };
    const Files = { files: [{ name: held.name, file: { url: held.url } }] };
    await see('UPDATE_ROW_DATABASE', {
      row_id: id,
      properties: { title: 'Go', Due: null, Tags: null, Points: { number: 3 }, Files: [held] },
    });
    const Task = { title: [{ type: 'text', text: { content: 'Go' } }] };
    expect(sent('PATCH pages/ID')).toEqual([
      { properties: { Task, Due: { date: null }, Tags: { multi_select: [] }, Points: { number: 3 }, Files } },
    ]);
  });

  it.each([
    [{ Stauts: 'Done' }, 'Did you mean "Status"? The properties are: Task (title), '],
    [{ Status: 'Finished' }, 'must be one of: Not started, Done.'],
    [{ Points: '1,5' }, '"Points" must be a number'],
    [{ Done: 'maybe' }, 'must be true or false'],
    [{ Due: '01/02/2026' }, 'must be a date such as'],
    [{ Owner: 'Sam Lee' }, 'Several people are called "Sam Lee"'],
    [{ Owner: 'Mona Liza' }, 'Did you mean "Mona Lisa"?'],
    [{ Blocks: ['Launch'] }, 'the ids or links of pages'],
    [{ Blocks: { has_more: true, first: [ID] } }, 'the ids or links of pages'],
    [{ Score: 2 }, 'cannot be set'],
    [[{ name: 'Notes' }], 'value'],
  ])('refuses %j and writes nothing', async (properties, message) => {
    const { see, sent, database } = await startNotion();
    await expect(see('INSERT_ROW_DATABASE', { database_id: database.id, properties })).rejects.toThrow(
      message,
    );
    expect(sent('POST pages')).toEqual([]);
  });

  it.each([
    ['formula', { type: 'boolean', boolean: false }, false],
    ['rollup', { type: 'array', array: [{ type: 'select', select: { name: 'High' } }] }, ['High']],
    ['unique_id', { prefix: 'TASK', number: 7 }, 'TASK-7'],
    ['date', { start: '2026-01-31', end: null, time_zone: null }, '2026-01-31'],
    ['created_by', { object: 'user', id: ID, avatar_url: 'x' }, { id: ID }],
  ])('reads a %s', (type, value, plain) => {
    expect(readValue({ type, [type]: value })).toEqual(plain);
  });
});

describe('columns', () => {
  it('adds options without dropping those that exist', async () => {
    const { see, sent, database } = await startNotion();
    const properties = [
      { name: 'priority', options: ['low', 'Urgent'] },
      { name: 'Notes', rename: 'Details' },
      { name: 'Link', remove: true },
      { name: 'Cost', new_type: 'number', settings: { format: 'euro' } },
    ];
    await see('UPDATE_SCHEMA_DATABASE', { database_id: database.id, properties });
    expect(sent('PATCH data_sources/ID')[0].properties).toEqual({
      Priority: { select: { options: [{ id: 'id-High' }, { id: 'id-Low' }, { name: 'Urgent' }] } },
      Notes: { name: 'Details' },
      Link: null,
      Cost: { number: { format: 'euro' } },
    });
  });

  it('gives a new database a title column, and shows its columns in brief', async () => {
    const { see, home } = await startNotion();
    const properties = [{ name: 'Stage', type: 'select', options: ['Lead'] }];
    const { id } = await see('CREATE_DATABASE', { parent_id: home, title: 'Deals', properties });
    expect(await see('FETCH_DATABASE', { database_id: id })).toMatchObject({
      title: 'Deals',
      properties: { Name: { type: 'title' }, Stage: { type: 'select', options: ['Lead'] } },
    });
  });
});
