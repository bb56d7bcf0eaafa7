import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSource, withFlagNamed } from '../../src/cli/commands/import-request.ts';

test.each([
  '{ "type": "http", "url": "https://mcp.example.com/mcp" }',
  '"docs": { "url": "https://mcp.example.com/mcp" }',
  '{ "docs": { "serverUrl": "https://mcp.example.com/mcp" } }',
])("takes a remote server's entry alone for a snippet: %s", async (text) => {
  const folder = await mkdtemp(join(tmpdir(), 'snippet-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const file = join(folder, 'mcp.json');
  await writeFile(file, text);
  expect(await readSource(undefined, file, {})).toEqual({ mcp_servers: text });
});

test.each([
  ['hosts has no effect with mcp_url. Remove it.', '--host has no effect with --mcp. Remove it.'],
  [
    'auth has no effect. Use key_variable and key_header.',
    '--auth has no effect. Use --key-variable and --key-header.',
  ],
  [
    'mcp_servers runs "docker". Allow it under [mcp_servers.commands].',
    'The snippet runs "docker". Allow it under [mcp_servers.commands].',
  ],
  ['The path /base_url has "key_name" and page_size.', 'The path /base_url has "key_name" and page_size.'],
])('names flags in place of fields: %s', (message, shown) => {
  expect(withFlagNamed(message)).toBe(shown);
});
