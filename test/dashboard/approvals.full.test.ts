import { expect, test } from 'vitest';
import { useDashboard } from '../support/dashboard.ts';
import { REPO } from '../support/hosts.ts';
import { connectEnvironment } from '../support/mcp.ts';
import { startWithGitHub } from '../support/server.ts';

const openDashboard = useDashboard();

async function sessionThatAsks() {
  const { tollgate, github } = await startWithGitHub({ config: { limits: { approval_wait_seconds: 0 } } });
  const composio = { toolkits: ['github'], require_approval: { tags: ['createHint'] } };
  const session = await tollgate.newSession({ tools: { composio } });
  const path = `/api/v3/tool_router/session/${(await session.get()).tool_session_id}/execute`;
  const dashboard = await openDashboard(tollgate);
  const card = (title) => dashboard.page.getByRole('article').filter({ hasText: `"title": "${title}` });
  return {
    ...dashboard,
    ...{ tollgate, github, session, card },
    approveOf: (title) => dashboard.button('Approve', card(title)),
    ask: (title, more) =>
      tollgate.post(path, { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title, ...more } }),
    approved: async () =>
      (await tollgate.get('/v1/approvals?status=approved')).data.map((each) => each.arguments.title).sort(),
  };
}

test('a decided card keeps its place, and one that has just moved takes no click and no key', async () => {
  const { page, visit, card, approveOf, aimAt, doubleClick, ask, approved, shoot } = await sessionThatAsks();
  for (const title of ['A', 'B', 'C']) await ask(title);
  for (const [path, read, unread] of [
    ['/approvals', 'A', 'B'],
    ['/', 'B', 'C'],
  ]) {
    await visit(path, `"${unread}"`);
    const placeOfNext = () => card(unread).evaluate(({ offsetTop }) => offsetTop);
    const before = await placeOfNext();
    await doubleClick(approveOf(read), 350);
    await card(read).getByText('Decided by').waitFor();
    expect(await placeOfNext()).toBe(before);
  }
  await shoot('decided');

  // The click comes in the same instant as the move, before anything could have been drawn anew.
  await aimAt(approveOf('C'));
  await approveOf('C').evaluate((button) => {
    button.focus();
    document.querySelector('main').style.paddingTop = '60px';
    button.click();
    // The page's clock stands until the key is in, however long a busy machine takes over that.
    const [now, movedAt] = [performance.now.bind(performance), performance.now()];
    performance.now = () => movedAt;
    window.resumeClock = (stoodFor = now() - movedAt) => {
      performance.now = () => now() - stoodFor;
    };
  });
  await page.keyboard.press('Enter');
  await expect.poll(() => approveOf('C').isEnabled()).toBe(false);
  await page.evaluate('resumeClock()');
  await aimAt(approveOf('C'));
  expect(await approved()).toEqual(['A', 'B']);
  await page.keyboard.press('Enter');
  await expect.poll(approved).toEqual(['A', 'B', 'C']);
});

test('the transcript stands still under a waiting call, and shows every character of a long one', async () => {
  const { page, tollgate, session, visit, see, press, card, approveOf, aimAt, ask, approved, shoot } =
    await sessionThatAsks();
  await session.run('seq 40');
  await visit(`/sessions/${session.id}`, 'Run completed');
  await ask('A');
  const pointer = await aimAt(approveOf('A'));
  const before = await approveOf('A').boundingBox();

  const whole = Promise.withResolvers();
  await page.route('**/v1/approvals/apr_*', (route) => whole.promise.then(() => route.continue()));
  const body = `${'word '.repeat(24_000)}THE END`;
  await ask('B\u{e0100}\u3164\u034f\u2028', { body });
  await see('Jump to latest');
  expect([await approveOf('A').boundingBox(), await approveOf('B').count()]).toEqual([before, 0]);
  whole.resolve();
  await shoot('held');
  await page.mouse.click(pointer.x, pointer.y);
  await card('A').getByText('approved, not run yet').waitFor();
  expect(await approved()).toEqual(['A']);
  await ask('A');
  await card('A').getByText('approved, succeeded').waitFor();

  await press('Jump to latest');
  await approveOf('B').waitFor();
  const shown = await card('B').locator('pre').textContent();
  expect(shown).toContain(String.raw`"B\u{e0100}\u{3164}\u{34f}\u{2028}"`);
  expect(shown.includes(body)).toBe(true);
  await shoot('long');

  // A client of the environment's URL gets a link to its own approval.
  await visit('/environments/test', `${tollgate.url}/environments/test/mcp`);
  await see('1,000 tool calls a day for each person');
  await shoot('mcp-url');
  const { execute } = await connectEnvironment(tollgate, 'test');
  const refused = await execute([
    { tool_slug: 'GITHUB_CREATE_AN_ISSUE', arguments: { ...REPO, title: 'C' } },
  ]);
  await page.goto(/http:\S+/.exec(JSON.stringify(refused))[0]);
  await card('C').getByText('in the environment test').waitFor();
  await shoot('linked');
  const linked = await aimAt(approveOf('C'));
  await page.mouse.click(linked.x, linked.y);
  await card('C').getByText('approved, not run yet').waitFor();
});
