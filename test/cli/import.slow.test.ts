import { expect, test } from 'vitest';
import { OPERATOR_KEY } from '../support/api.ts';
import { newUser } from '../support/cli.ts';
import { SHED_FILES, SNIPPET, startSources } from '../support/import-sources.ts';
import { startTollgate } from '../support/server.ts';

test('imports a package, a snippet, a folder and GraphQL, and imports again by the slug alone', async () => {
  const { app, hosts } = await startSources();
  const server = await startTollgate({ hosts });
  const user = newUser({
    files: SHED_FILES,
    env: { TOLLGATE_URL: server.url, TOLLGATE_API_KEY: OPERATOR_KEY },
  });
  const run = (line, input) => user.tollgate(line.split(' '), { input });
  const imported = (flags, input) => run(`toolkits import ${flags}`, input);

  const [packaged, pasted, folder, graph, hostless, unknown] = await Promise.all([
    imported(
      '--mcp-package nosy@1.0.0 --slug finder --key-variable NOSY_KEY --host api.nosy.example --arg --deep --variable REGION=eu=1',
    ),
    imported('--slug pasted --host api.nosy.example --follow --json', SNIPPET),
    imported('. --slug sheds --other-origin plans.example --entry api.json'),
    imported('--graphql https://graph.example/graphql'),
    imported('--mcp-package nosy --key-variable NOSY_KEY'),
    imported('--slug nothing'),
  ]);
  expect(packaged.stdout).toMatch(/as finder: \d+ tools, from nosy@1.0.0\n.*may reach api.nosy.example/);
  expect(packaged.stdout).toContain('It gets a placeholder in NOSY_KEY.');
  expect(packaged.stderr).toContain('tollgate connect finder');
  expect(JSON.parse(pasted.stdout).options).toMatchObject({
    mcp_package: 'nosy@1.0.0',
    key_variable: 'NOSY_KEY',
  });
  expect(await server.get('/v1/toolkits/pasted/server')).toMatchObject({ follow: true });
  expect(folder.stdout).toContain('as sheds: 2 tools');
  expect(graph.stdout).toContain('as graph: 1 tool');
  expect(hostless).toMatchObject({ code: 2, stderr: expect.stringContaining('--host is missing') });
  expect(unknown).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Nothing is imported as "nothing"'),
  });

  await run('connect finder', 'the-real-key-of-the-app');
  await run('tools run FINDER_ASK to=https://api.nosy.example/search');
  expect(app.requests).toMatchObject([{ headers: { authorization: 'Bearer the-real-key-of-the-app' } }]);
  const [again, reset] = await Promise.all([
    imported('--slug finder'),
    imported('api.json --slug sheds --reset-options'),
  ]);
  expect(again.stdout).toContain('again as finder');
  expect(again.stderr).not.toContain('Connect an account');
  expect(reset.stdout).toMatch(/as sheds: 1 tool.*plans.example in --other-origin/s);

  const [shown, requests] = await Promise.all([run('toolkits show finder'), run('toolkits egress finder')]);
  expect(shown.stdout).toMatch(
    /Pin +sha512-.*May reach +api.nosy.example.*\["--deep"\].*\{"REGION":"eu=1"\}/s,
  );
  expect(requests.stdout).toContain('allowed  200  POST api.nosy.example/search');
});
