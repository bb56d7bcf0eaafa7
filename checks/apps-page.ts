// docs/apps.md, which is made from the toolkits and their evidence.

export const APPS_PAGE = new URL('../docs/apps.md', import.meta.url);

const WAYS = { OAUTH2: 'OAuth', S2S_OAUTH2: 'client credentials', NO_AUTH: 'no account' };

export function appsPageOf(toolkits, records) {
  const sorted = toolkits.toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
  const countsOf = (tools) => {
    const levels = tools.filter(({ aliasOf }) => !aliasOf).map(({ slug }) => records[slug]?.evidence);
    const atLevel = (level) => levels.filter((each) => each === level).length;
    return [levels.length, atLevel('tested'), atLevel('checked')];
  };
  const row = (cells) => `| ${cells.map((cell) => (cell || '').toLocaleString('en')).join(' | ')} |`;
  const rows = sorted.map(({ name, slug, tools, triggers = [], auth }) => {
    const ways = new Set(auth.map(({ scheme }) => WAYS[scheme] ?? 'token'));
    return row([name, `\`${slug}\``, ...countsOf(tools), triggers.length, [...ways].join(', ')]);
  });
  const triggers = sorted.flatMap((toolkit) => toolkit.triggers ?? []);
  const leftOut = sorted.flatMap((toolkit) => Object.entries(toolkit.leftOut ?? {}));
  return `# Hand-written apps

\`npm run check:apps\` writes this page. For an app's own page, with its limits, its triggers and what differs from Composio,
run \`tollgate toolkits show SLUG\` or open it in the dashboard. [Toolkits](toolkits.md#evidence) explains the evidence. A tool's
other names are not counted, and nor are the compiled tools beside it.

| App | Slug | Tools | Tested | Checked | Triggers | Connects by |
|---|---|--:|--:|--:|--:|---|
${rows.join('\n')}
${row([`**All ${sorted.length}**`, '', ...countsOf(sorted.flatMap(({ tools }) => tools)), triggers.length, ''])}

## Tools that are left out

| Tool | Why |
|---|---|
${leftOut.map(([slug, reason]) => row([`\`${slug}\``, reason])).join('\n')}
`;
}
