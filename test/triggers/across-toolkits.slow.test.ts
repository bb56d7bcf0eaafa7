// A write by one toolkit, seen by the triggers of another. Both drives are scripted, and date an editor's write late.
import { describe, expect, test } from 'vitest';
import { MINUTE, SECOND, systemClock } from '../../src/base/clock.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';
import { startReceiver } from '../support/triggers.ts';

const [ADA, GRACE] = ['ada@example.com', 'grace@example.com'];
const LONG_AGO = '2020-01-01T00:00:00Z';

/** `routes` are `[pattern of "METHOD path", answer]`. An answer gets the pattern's groups, and is a 404 if undefined. */
async function startWatching(hostNames, routes, toolkits, addMarker) {
  function respond({ method, url }, response) {
    const line = `${method} ${decodeURIComponent(url.split('?')[0])}`;
    const [pattern, answer] = routes.find(([each]) => each.test(line)) ?? [];
    const body = answer?.(...pattern.exec(line).slice(1));
    response.writeHead(body ? 200 : 404).end(JSON.stringify(body ?? { error: { message: line } }));
  }
  let [ahead, markers, user_id] = [0, 0, undefined];
  const receiver = await startReceiver();
  const tollgate = await startTollgate({
    clock: { ...systemClock, now: () => Date.now() + ahead },
    hosts: [receiver, ...(await Promise.all(hostNames.map((name) => startHost(name, respond))))],
  });
  await tollgate.post('/api/v3/webhook_subscriptions', { webhook_url: receiver.url });
  const accounts = {};
  for (const slug of toolkits) {
    const { account_id } = await tollgate.post(`/v1/integrations/composio/${slug}/connect`, {
      token: 'token-of-the-test',
    });
    accounts[slug] = account_id;
    ({ user_id } = await tollgate.get(`/api/v3/connected_accounts/${account_id}`));
  }
  const watched = [];
  return {
    async watch(toolkit, type) {
      watched.push(type);
      await tollgate.post(`/api/v3/trigger_instances/${toolkit.toUpperCase()}_${type}_TRIGGER/upsert`, {
        connected_account_id: accounts[toolkit],
        trigger_config: { interval: 0.1 },
      });
    },
    async run(slug, args) {
      const { error } = await tollgate.post(`/api/v3/tools/execute/${slug}`, { user_id, arguments: args });
      expect(error).toBeNull();
    },
    /** The ids of the files that fired since the last call. Someone else's later file, which fires every trigger, ends the wait. */
    async fired() {
      const marker = `marker${++markers}`;
      addMarker(marker);
      ahead += 6 * SECOND;
      const ids = () =>
        receiver.accepted.map(({ event: { data } }) => (data.file ?? data.document ?? data.item).id);
      await expect.poll(() => ids().filter((id) => id === marker).length).toBe(watched.length);
      const others = ids().filter((id) => id !== marker);
      receiver.accepted.length = 0;
      return others.sort();
    },
  };
}

const inMinutes = (minutes) => new Date(Date.now() + minutes * MINUTE).toISOString();

describe('in Google Drive', () => {
  const [DOC, SHEET, DECK] = ['Document', 'Spreadsheet', 'Presentation'].map(
    (kind) => `1IdOfAnEarlier${kind}`,
  );

  async function startDrive() {
    const files = new Map();
    const content = new Map();
    function edit(id, editor, minutes = 0) {
      const { createdTime = inMinutes(0) } = files.get(id) ?? {};
      const lastModifyingUser = { emailAddress: editor };
      files.set(id, {
        id,
        name: id,
        mimeType: 'a',
        createdTime,
        modifiedTime: inMinutes(minutes),
        lastModifyingUser,
      });
      content.set(id, (content.get(id) ?? 0) + 1);
      return files.get(id);
    }
    for (const id of [DOC, SHEET, DECK])
      files.set(id, { id, name: id, mimeType: 'a', createdTime: LONG_AGO, modifiedTime: LONG_AGO });
    const undated = new Set();
    const make = () => edit(`1IdOfANewFileNumber${files.size}`, ADA).id;
    const watching = await startWatching(
      ['www', 'docs', 'sheets', 'slides'].map((name) => `${name}.googleapis.com`),
      [
        [/^GET .*\/about$/, () => ({ user: { emailAddress: ADA, displayName: 'Ada' } })],
        [/^GET .*\/files$/, () => ({ files: [...files.values()] })],
        [/^GET .*\/files\/(\w+)$/, (id) => files.get(id)],
        [/^GET .*\/documents\/(\w+)$/, (id) => ({ tabs: [{ version: content.get(id) }] })],
        [/^POST .*\/copy$/, () => files.get(make())],
        [/^PATCH \/upload\/.*\/files\/(\w+)$/, (id) => edit(id, ADA)],
        [/^POST \/v\d\/(document|spreadsheet|presentation)s$/, (kind) => ({ [`${kind}Id`]: make() })],
        [/^POST \/v\d\/\w+\/(\w+)[:/]/, (id) => undated.add(id) && { replies: [] }],
      ],
      ['googledrive', 'googledocs', 'googlesheets', 'googleslides'],
      (id) => edit(id, GRACE, 9),
    );
    return {
      ...watching,
      edit,
      editDoc: () =>
        watching.run('GOOGLEDOCS_REPLACE_ALL_TEXT', { document_id: DOC, find_text: 'a', replace_text: 'b' }),
      /** Drive catches up with the editors' writes, and dates them this late. */
      catchUp(minutes) {
        for (const id of undated) edit(id, ADA, minutes);
        undated.clear();
      },
    };
  }

  test('what Docs, Sheets and Slides make and edit fires nothing, and what people do still fires', async () => {
    const drive = await startDrive();
    await drive.watch('googledrive', 'FILE_CREATED');
    await drive.watch('googledrive', 'FILE_UPDATED');
    await drive.run('GOOGLEDOCS_CREATE_DOCUMENT', { title: 'Notes', markdown: '# Hello' });
    await drive.run('GOOGLESHEETS_CREATE_GOOGLE_SHEET1', { title: 'Costs' });
    await drive.run('GOOGLESLIDES_PRESENTATIONS_CREATE', { title: 'Pitch' });
    await drive.run('GOOGLEDOCS_COPY_DOCUMENT', { document_id: DOC, title: 'Again' });
    await drive.editDoc();
    await drive.run('GOOGLESHEETS_CLEAR_VALUES', { spreadsheet_id: SHEET, range: 'Costs!A1' });
    await drive.run('GOOGLESLIDES_PRESENTATIONS_BATCH_UPDATE', {
      presentationId: DECK,
      requests: [{ deleteObject: { objectId: 'first' } }],
    });
    drive.catchUp(3);
    expect(await drive.fired()).toEqual([]);

    drive.edit(DOC, GRACE, 4);
    drive.edit(SHEET, ADA, 6);
    expect(await drive.fired()).toEqual([DOC, SHEET]);
  });

  test("an agent that edits the Doc that started it runs once for each of a person's edits", async () => {
    const drive = await startDrive();
    await drive.watch('googledrive', 'FILE_UPDATED');
    // The tool's edit hides the person's from the poll.
    drive.edit(DOC, GRACE);
    await drive.editDoc();
    drive.catchUp(1);
    expect(await drive.fired()).toEqual([DOC]);
    for (const minutes of [2, 3]) {
      await drive.editDoc();
      drive.catchUp(minutes);
      expect(await drive.fired()).toEqual([]);
    }
  });

  test("a Doc that Drive copies or overwrites fires none of Docs' triggers", async () => {
    const drive = await startDrive();
    await drive.watch('googledocs', 'DOCUMENT_CREATED');
    await drive.watch('googledocs', 'DOCUMENT_UPDATED');
    await drive.run('GOOGLEDRIVE_COPY_FILE', { file_id: DOC });
    await drive.run('GOOGLEDRIVE_EDIT_FILE', { file_id: DOC, content: 'New' });
    expect(await drive.fired()).toEqual([]);
    drive.edit(DOC, ADA, 1);
    expect(await drive.fired()).toEqual([DOC]);
  });
});

test('in OneDrive, what Excel, SharePoint and Teams write fires nothing, and what people do still fires', async () => {
  const [BOOK, IN_LIBRARY] = ['A', 'B'].map((letter) => `01${letter.repeat(32)}`);
  const items = new Map();
  function edit(id, editor, minutes = 0) {
    const { createdDateTime = inMinutes(0) } = items.get(id) ?? {};
    const edited = { lastModifiedDateTime: inMinutes(minutes), lastModifiedBy: { user: { id: editor } } };
    items.set(id, { id, name: id, file: {}, createdDateTime, ...edited });
    return items.get(id);
  }
  for (const id of [BOOK, IN_LIBRARY])
    items.set(id, { id, name: id, file: {}, createdDateTime: LONG_AGO, lastModifiedDateTime: LONG_AGO });
  const named = (displayName) => ({ value: [{ id: displayName, displayName, name: displayName }] });
  const drive = await startWatching(
    ['graph.microsoft.com'],
    [
      [/^GET \/v1.0\/me$/, () => ({ id: ADA, userPrincipalName: ADA })],
      [/^GET .*\/delta$/, () => ({ value: [...items.values()], '@odata.deltaLink': 'x?token=next' })],
      [
        /^GET .*\/(items\/root|sites\/root|filesFolder)$/,
        () => ({ id: 'root', parentReference: { driveId: 'd' } }),
      ],
      [/^GET .*\/items\/(\w+)$/, (id) => items.get(id)],
      [/^PUT .*:\/(.+):\/content$/, (name) => edit(name, ADA)],
      [/^(?:POST|PATCH) .*\/workbook\//, () => ({})],
      [/^GET .*\/lists$/, () => named('Documents')],
      [/^GET .*\/lists\/\w+\/items\/1\/driveItem$/, () => items.get(IN_LIBRARY)],
      [/^PATCH .*\/lists\/\w+\/items\/1\/fields$/, () => edit(IN_LIBRARY, ADA) && {}],
      [/^GET .*\/joinedTeams$/, () => named('Sales')],
      [/^GET .*\/channels$/, () => named('General')],
      [/^POST .*\/messages$/, () => ({ id: '1' })],
    ],
    ['one_drive', 'excel', 'share_point', 'microsoft_teams'],
    (id) => edit(id, GRACE, 9),
  );
  await drive.watch('one_drive', 'FILE_CREATED');
  await drive.watch('one_drive', 'ITEM_UPDATED');
  await drive.run('EXCEL_CREATE_WORKBOOK', { path: '/Costs.xlsx' });
  await drive.run('EXCEL_ADD_WORKSHEET', { item_id: BOOK, name: 'March' });
  await drive.run('SHARE_POINT_UPLOAD_FILE', { file: { name: 'policy.txt', content: 'a' } });
  await drive.run('SHARE_POINT_UPDATE_LIST_ITEM', {
    list_name: 'Documents',
    item_id: 1,
    fields: { Status: 'Done' },
  });
  await drive.run('MICROSOFT_TEAMS_TEAMS_POST_CHANNEL_MESSAGE', {
    team_id: 'Sales',
    channel_id: 'General',
    content: 'Here',
    attachment: { name: 'deal.txt', content: 'a' },
  });
  edit(BOOK, ADA, 2);
  expect(items.size).toBe(5);
  expect(await drive.fired()).toEqual([]);

  edit(BOOK, GRACE, 3);
  edit('policy.txt', ADA, 1);
  expect(await drive.fired()).toEqual([BOOK, 'policy.txt']);
});
