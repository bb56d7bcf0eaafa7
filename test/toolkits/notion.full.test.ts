import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished } from 'vitest';
import notion from '../../src/toolkits/notion/index.ts';
import { PEOPLE, startNotion } from '../support/notion-workspace.ts';
import notionDescriptions from '../support/programs/notion-descriptions.ts';
import { typeErrors } from '../support/type-errors.ts';

const { openApi, prism, sdk } = notionDescriptions();

/** Where the description, which is a subset made for Notion's MCP server, refuses what the SDK's types allow. */
const ONLY_IN_SDK = [
  'GET file_uploads/ID: 404',
  'PATCH blocks/ID/children: children', // It has only plain paragraphs and bullets.
  'PATCH databases/ID: 405',
  'POST comments: body', // It has no replies.
  'POST data_sources/ID/query: sorts', // It has no sort by a timestamp.
  'POST databases: 404',
  'POST file_uploads/ID/complete: 404',
  'POST file_uploads/ID/send: 404',
  'POST file_uploads: 404',
  'POST pages/ID/move: parent', // It has no data source as a parent.
  'POST pages: cover', // It gives the cover and the icon as text.
  'POST pages: icon',
  'POST pages: parent',
];

const MARKDOWN = `# Plan
Some **bold**, *italic*, ~~gone~~, \`code\` and a [link](https://example.com).

- one
  1. two
     - [x] three
       - four

> Quoted

\`\`\`ts
launch();
\`\`\`

| a | b |
|---|---|
| 1 | 2 |

![Rocket](https://example.com/rocket.png)

---`;

const looks = { icon: '🚀', cover: 'https://example.com/sky.png' };
const paged = { page_size: 10, start_cursor: '0' };

async function pages(see, { home, database }) {
  const { id: page_id } = await see('CREATE_NOTION_PAGE', {
    parent_id: home,
    title: 'Plan',
    markdown: MARKDOWN,
    ...looks,
  });
  await see('CREATE_NOTION_PAGE', { parent_id: home, title: 'Bare' });
  await see('UPDATE_PAGE', { page_id, properties: { title: 'Launch' }, archived: false });
  await see('UPDATE_PAGE', { page_id, ...looks });
  expect(await see('RETRIEVE_PAGE', { page_id })).toMatchObject({
    icon: '🚀',
    properties: { title: 'Launch' },
  });
  const sorting = { direction: 'descending', timestamp: 'last_edited_time', filter_properties: ['title'] };
  expect((await see('SEARCH_NOTION_PAGE', { query: 'Launch', ...sorting, ...paged })).results).toContainEqual(
    expect.objectContaining({ title: 'Launch' }),
  );
  expect((await see('FETCH_DATA', { fetch_type: 'databases', ...paged })).results).toMatchObject([
    { title: 'Tasks' },
  ]);

  const [{ id: block_id }] = (await see('FETCH_BLOCK_CONTENTS', { block_id: page_id, ...paged })).results;
  await see('ADD_MULTIPLE_PAGE_CONTENT', {
    parent_block_id: page_id,
    markdown: 'Text\n\n- item',
    after: block_id,
  });
  for (const block_property of ['callout', 'toggle', 'to_do', 'code', 'video', 'file', 'bookmark', 'embed']) {
    await see('ADD_PAGE_CONTENT', {
      parent_block_id: page_id,
      content_block: { block_property, content: 'A', link: 'https://example.com/a', color: 'red' },
    });
  }
  await see('APPEND_BLOCK_CHILDREN', {
    block_id: page_id,
    children: [{ type: 'paragraph', paragraph: { rich_text: [] } }],
  });
  await see('UPDATE_BLOCK', { block_id, content: 'The *plan*', additional_properties: { color: 'red' } });
  expect(await see('FETCH_BLOCK_METADATA', { block_id })).toMatchObject({ markdown: '# The *plan*' });
  await see('DELETE_BLOCK', { block_id });
  await see('FETCH_ALL_BLOCK_CONTENTS', { block_id: page_id, recursive: true });
  await see('REPLACE_PAGE_CONTENT', { page_id, markdown: 'New' });
  expect(await see('GET_PAGE_MARKDOWN', { page_id, include_transcript: true })).toMatchObject({
    markdown: 'New',
  });

  const { discussion_id } = await see('CREATE_COMMENT', {
    parent_page_id: page_id,
    comment: { content: '**Good**' },
  });
  await see('CREATE_COMMENT', { discussion_id, comment: { content: 'Thanks' } });
  expect((await see('FETCH_COMMENTS', { page_id, ...paged })).results).toMatchObject([
    { rich_text: '**Good**' },
  ]);
  await see('MOVE_PAGE', { page_id, parent: { database_id: database.id } });
  await see('MOVE_PAGE', { page_id, parent: { page_id: home } });
  expect(await see('ARCHIVE_NOTION_PAGE', { page_id })).toMatchObject({ in_trash: true });
}

async function databases(see, { home, database: { id: database_id } }) {
  const upload = await see('SEND_FILE_UPLOAD', { file: { name: 'a.txt', content: 'Größe' } });
  const { id: file_upload_id } = await see('CREATE_FILE_UPLOAD', {
    filename: 'a.zip',
    mode: 'multi_part',
    number_of_parts: 2,
  });
  const sendPart = (part_number) =>
    see('SEND_FILE_UPLOAD', {
      file_upload_id,
      part_number,
      file: { name: 'a.zip' },
      file_content_base64: 'AAE=',
    });
  expect([upload, await sendPart(1), await sendPart(2)].map(({ status }) => status)).toEqual([
    'uploaded',
    'pending',
    'uploaded',
  ]);

  const properties = {
    Task: 'Launch',
    Notes: 'Soon',
    Points: 3,
    Done: true,
    Status: 'Done',
    Priority: 'High',
    Tags: ['Web'],
    Due: '2026-01-31',
    Owner: ['mona@example.com'],
    Blocks: [home],
    Link: 'https://example.com',
    Files: ['https://example.com/a.pdf', upload.id, 'https://example.com/b.pdf?X-Amz-Signature=1'],
  };
  const { id: row_id } = await see('INSERT_ROW_DATABASE', { database_id, properties, markdown: 'Body' });
  expect(await see('GET_PAGE_PROPERTY_ACTION', { page_id: row_id, property_id: 'Points' })).toEqual({
    type: 'number',
    value: 3,
  });
  await see('UPDATE_ROW_DATABASE', {
    row_id,
    properties: Object.keys(properties).map((name) => ({ name, value: null })),
    delete_row: true,
  });
  await see('FETCH_ROW', { page_id: row_id });
  const filter = { property: 'Done', checkbox: { equals: true } };
  await see('QUERY_DATABASE', { database_id, sorts: [{ property_name: 'Due', ascending: false }], ...paged });
  await see('QUERY_DATABASE_WITH_FILTER', {
    database_id,
    filter,
    sorts: [{ property: 'Due', direction: 'ascending' }],
  });
  await see('QUERY_DATA_SOURCE', {
    data_source_id: database_id,
    filter,
    filter_properties: ['Points', 'Due'],
  });

  const { enum: types } = notion.tools.find(({ slug }) => slug === 'NOTION_CREATE_DATABASE').inputSchema()
    .properties.properties.items.properties.type;
  const details = {
    select: { options: ['A'] },
    relation: { database_id },
    rollup: {
      settings: { function: 'count', relation_property_name: 'relation', rollup_property_name: 'Task' },
    },
  };
  await see('CREATE_DATABASE', {
    parent_id: home,
    title: 'All',
    properties: types.map((type) => ({ name: type, type, ...details[type] })),
  });
  const changes = [
    { name: 'Tags', options: ['App'] },
    { name: 'Notes', rename: 'More' },
    { name: 'Link', remove: true },
  ];
  await see('UPDATE_SCHEMA_DATABASE', {
    database_id,
    properties: changes,
    title: 'Work',
    description: 'To do',
  });
  expect(await see('FETCH_DATABASE', { database_id })).toMatchObject({ title: 'Work', description: 'To do' });
}

/** Runs every tool and trigger against the stand-in, and returns the requests that they sent. */
async function everyRequest() {
  const workspace = await startNotion();
  const unused = new Set(notion.tools.map(({ slug }) => slug));
  function see(action, args) {
    unused.delete(`NOTION_${action}`);
    return workspace.see(action, args);
  }
  const { home, database, app, state } = workspace;
  const configs = { database_id: database.id, parent_page_id: home, page_id: home, block_id: home };
  for (const trigger of notion.triggers) {
    const { required = [] } = trigger.configSchema();
    await trigger
      .prepare(Object.fromEntries(required.map((name) => [name, configs[name]])))
      .start(app, state.now);
  }
  await pages(see, workspace);
  await databases(see, workspace);
  await see('GET_ABOUT_ME');
  await see('GET_ABOUT_USER', { user_id: PEOPLE[0].id });
  await see('LIST_USERS', paged);
  expect([...unused]).toEqual([]);
  return workspace.requests;
}

/** A request as a value of the SDK's type for that endpoint. */
async function asStatement({ method, url, headers, body }) {
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');
  const segments = pathname.split('/').slice(2);
  const endpoints = Object.entries(createRequire(import.meta.url)(`${sdk}/build/src/api-endpoints.js`));
  for (const [name, endpoint] of endpoints.sort(
    ([, a], [, b]) => a.pathParams?.length - b.pathParams?.length,
  )) {
    const args = Object.fromEntries(
      (endpoint.pathParams ?? []).map((param, index) => [param, segments[1 + 2 * index]]),
    );
    if (endpoint.method !== method.toLowerCase() || endpoint.path(args) !== segments.join('/')) continue;

    for (const [param, value] of searchParams) {
      expect(endpoint.queryParams).toContain(param);
      args[param] =
        param === 'filter_properties'
          ? [value]
          : /^(page_size|include_)/.test(param)
            ? JSON.parse(value)
            : value;
    }
    if (endpoint.formDataParams) {
      const { file, ...fields } = Object.fromEntries(await new Response(body, { headers }).formData());
      Object.assign(args, fields, { file: { filename: file.name, data: await file.text() } });
    } else if (body) {
      expect(endpoint.bodyParams).toEqual(expect.arrayContaining(Object.keys(JSON.parse(body))));
      Object.assign(args, JSON.parse(body));
    }
    return `(${JSON.stringify(args)}) satisfies Api.${name[0].toUpperCase()}${name.slice(1)}Parameters;`;
  }
  throw new Error(`The SDK has no ${method} ${pathname}`);
}

async function startPrism() {
  const server = spawn(
    process.execPath,
    [prism, 'mock', '--host=127.0.0.1', '--port=0', '--multiprocess=false', openApi],
    { stdio: ['ignore', 'pipe', 'inherit'] },
  );
  onTestFinished(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (!address) continue;
    server.stdout.resume();
    return address;
  }
  throw new Error('Prism did not start');
}

describe("Notion's requests", () => {
  it("fit the types of Notion's SDK", async () => {
    const statements = await Promise.all((await everyRequest()).map(asStatement));
    const wrong = `({ block_id: '', children: [{ type: 'code', code: { rich_text: [], language: 'ts' } }] }) satisfies Api.AppendBlockChildrenParameters;`;
    const errors = await typeErrors(
      [`import type * as Api from '${sdk}/build/src/api-endpoints';`],
      [...statements, wrong],
    );
    expect(errors).toMatchObject([{ statement: wrong }]);
  });

  it("pass Prism with Notion's OpenAPI description, but for what only the SDK describes", async () => {
    const [address, requests] = await Promise.all([startPrism(), everyRequest()]);
    const passed = new Set();
    const refused = new Set();
    for (const { method, url, headers, body, route } of requests) {
      const { authorization, 'notion-version': version, 'content-type': type } = headers;
      const reply = await fetch(address + url, {
        method,
        headers: { authorization, 'notion-version': version, ...(type && { 'content-type': type }) },
        body: body || undefined,
      });
      const violations = JSON.parse(reply.headers.get('sl-violations') ?? '[]').filter(
        ({ location }) => location[0] === 'request',
      );
      await reply.arrayBuffer();
      if (reply.ok) passed.add(route);
      else if (violations.length === 0) refused.add(`${route}: ${reply.status}`);
      for (const { location } of violations) refused.add(`${route}: ${location[2] ?? location[1]}`);
    }
    expect([...refused].sort()).toEqual(ONLY_IN_SDK);
    expect(passed.size).toBe(21);
  });
});
