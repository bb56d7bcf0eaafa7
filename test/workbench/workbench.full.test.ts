import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GITHUB_TOKEN, REPO, startHost } from '../support/hosts.ts';
import { connectMcp, SESSIONS } from '../support/mcp.ts';
import composioSdk from '../support/programs/composio-sdk.ts';
import { python as installPython } from '../support/programs/debian.ts';
import { recordedLines } from '../support/recorded-calls.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, sandboxesOf, startTollgate, startWithGitHub } from '../support/server.ts';

const PYTHON = installPython();

const READ = `run_composio_tool("GITHUB_GET_A_REPOSITORY", ${JSON.stringify(REPO)})`;
const THREADS = 'from concurrent.futures import ThreadPoolExecutor\n';
const WITH_WORKBENCH = { tools: { composio: { toolkits: ['github'], workbench: true } } };

/** Cells of a tool session, over REST. */
function cellsOf(tollgate, path) {
  const run = (tool, args) =>
    tollgate.post(`${path}/execute`, { tool_slug: `COMPOSIO_REMOTE_${tool}`, arguments: args });
  const python = (code_to_execute, rest) => run('WORKBENCH', { code_to_execute, ...rest });
  return {
    path,
    python,
    bash: (command) => run('BASH_TOOL', { command }),
    /** The value of a Python expression, after `setUp`. */
    async value(expression, setUp = '') {
      const { data, error } = await python(`import json\n${setUp}\nprint(json.dumps(${expression}))`);
      if (error) throw new Error(`${error}\n${data.stderr}`);
      return JSON.parse(data.stdout);
    },
  };
}

async function newWorkbench(tollgate, settings) {
  const { workspace } = await tollgate.get('/v1/me');
  const { session_id } = await tollgate.post(SESSIONS, { user_id: workspace.id, ...settings });
  return cellsOf(tollgate, `${SESSIONS}/${session_id}`);
}

async function workbenchOf(tollgate, session) {
  return cellsOf(tollgate, `${SESSIONS}/${(await session.get()).tool_session_id}`);
}

describe('cells', () => {
  test('keep their variables, share their files with bash, and report output, values and errors', async () => {
    const tollgate = await startTollgate();
    const { call, toolNames } = await connectMcp(tollgate);
    expect((await toolNames()).slice(-2)).toEqual(['COMPOSIO_REMOTE_WORKBENCH', 'COMPOSIO_REMOTE_BASH_TOOL']);
    const python = (code_to_execute) => call('REMOTE_WORKBENCH', { code_to_execute, thought: 'Hm' });

    await python('import os\nx = 20\nopen("json.py", "w").write("é")');
    expect(await python('print("a😀"); os.system("echo b; echo c >&2")\nx + 1')).toMatchObject({
      successful: true,
      data: { results: '21', stdout: 'a😀\nb\n', stderr: 'c\n', error: '' },
    });
    const failed = await python('print("before")\nx / 0');
    expect(failed).toMatchObject({
      error: 'ZeroDivisionError: division by zero',
      data: { stdout: 'before\n' },
    });
    expect(failed.data.stderr).toMatch(/^Traceback.*\n {2}File "<cell 3>", line 2.*\n {4}x \/ 0/);
    expect((await python('x = (')).error).toContain('SyntaxError');
    expect((await python('input()')).error).toContain('EOFError');
    expect((await python('exit()')).error).toBeNull();
    expect(
      await call('REMOTE_BASH_TOOL', { command: `pwd; cat json.py; exit 3 # ${'x'.repeat(200_000)}` }),
    ).toMatchObject({
      error: 'The command exited with status 3.',
      data: { stdout: '/home/user\né', stdoutLines: 2, stderr: '', stderrLines: 0 },
    });

    const long = await python('print("line\\n" * 100_000, end="")');
    expect(long.length).toBeLessThanOrEqual(30_000);
    expect((await python(`os.path.getsize("${long.data.stdout_file_path}"), x`)).data.results).toBe(
      '(500000, 20)',
    );

    expect((await python('os._exit(1)')).error).toContain('Variables are lost');
    expect((await python('open("json.py").read()')).data).toMatchObject({
      results: "'é'",
      notice: expect.stringContaining('started anew'),
    });
  });

  test('past the time limit are stopped, however they resist, and the next one works', async () => {
    const tollgate = await startTollgate({ config: { limits: { cell_seconds: 2 } } });
    const sleep = 'print("so far")\ntime.sleep(60)';
    const cases = [
      ['python', sleep, 'kept'],
      ['bash', 'trap "" INT; echo so far; sleep 60', 'kept'],
      ['python', `signal.signal(signal.SIGINT, signal.SIG_IGN)\n${sleep}`, 'lost'],
      ['python', 'print("so far")\nThreadPoolExecutor().submit(time.sleep, 60).result()', 'lost'],
    ];
    // They start in turn, and only wait out their time together.
    const checks = [];
    for (const [language, code, variables] of cases) {
      const workbench = await newWorkbench(tollgate);
      await workbench.python(`${THREADS}import signal, time\nx = 1`);
      checks.push(async () => {
        expect(await workbench[language](code)).toMatchObject({
          error: expect.stringMatching(`stopped after 2 seconds.*Variables (and files )?are ${variables}`),
          data: { stdout: 'so far\n' },
        });
        expect(await workbench.value('"x" in dir()')).toBe(variables === 'kept');
      });
    }
    await Promise.all(checks.map((check) => check()));
  });

  test('that garble or flood the line to the server cost only their own kernel', async () => {
    const { python, value } = await newWorkbench(
      await startTollgate({ config: { limits: { request_bytes: 10_000 } } }),
    );
    const line =
      'import gc\nline = next(o for o in gc.get_objects() if type(o).__name__ == "Channel")._outgoing\n';
    for (const mischief of [
      'line.write(b"nonsense\\n"); line.flush()',
      'while True: line.write(b"x" * 65536)',
    ]) {
      expect((await python(line + mischief)).error).toContain('stopped before the cell finished');
    }
    expect((await value('web_search("x" * 20_000)'))[1]).toContain('limits.request_bytes');
  });

  test('that use too much memory say so, and the next one works', async () => {
    const config = { limits: { sandbox_memory_bytes: 200 * 2 ** 20 } };
    const { python, value } = await newWorkbench(await startTollgate({ config }), {
      workbench: { sandbox_size: 'xlarge' },
    });
    expect((await python('x = b"x" * 2**29')).error).toMatch(/memory/i);
    expect(await value('1 + 1')).toBe(2);
  });

  test("have the packages of the operator's virtual environment", async () => {
    const folder = scratchFolder();
    const script = `${PYTHON} -m venv --without-pip . && echo 'N = 7' > "$(echo lib/*/site-packages)/extra.py" && chmod -R a+rX .`;
    execFileSync('sh', ['-c', script], { cwd: folder });
    const workbench = { python: join(folder, 'bin/python'), folders: [folder] };
    const { value } = await newWorkbench(await startTollgate({ config: { workbench } }));
    expect(await value('extra.N', 'import extra')).toBe(7);
  });

  test('that outlast a REST call run once, and their output can be fetched from any server', async () => {
    const config = { limits: { cell_wait_seconds: 0.3 } };
    const tollgate = await startTollgate({ config });
    const { python, path } = await newWorkbench(tollgate);
    const elsewhere = cellsOf(await startTollgate({ config, dataDir: tollgate.dataDir }), path);
    const code =
      'import os, time\nwhile not os.path.exists("/mnt/files/go"): time.sleep(0.05)\nopen("log", "a").write("ran ")\nopen("log").read()';
    const { data, error } = await python(code);
    expect(error).toContain(`cell_id "${data.cell_id}"`);
    const again = { cell_id: data.cell_id };
    expect((await elsewhere.python(code, again)).data.status).toBe('running');
    const { upload_url } = await tollgate.post(`${path}/mounts/files/upload_url`, {
      mount_relative_path: 'go',
    });
    await fetch(upload_url, { method: 'PUT' });
    await expect.poll(async () => (await elsewhere.python(code, again)).data.results).toBe("'ran '");
    expect((await python(code, again)).data.results).toBe("'ran '");
    expect((await (await newWorkbench(tollgate)).python('', again)).error).toContain('no such cell');
  });

  test('stop when the key that started them is revoked, though no request waits for them', async () => {
    const tollgate = await startTollgate({ config: { limits: { cell_wait_seconds: 0.05 } } });
    const { id, key } = await tollgate.post('/v1/api_keys', { name: 'leaked', kind: 'admin' });
    const { python, path } = await newWorkbench(tollgate);
    const { cell_id } = (await cellsOf(tollgate.as(key), path).python('import time\ntime.sleep(600)')).data;
    await expect.poll(() => sandboxesOf(tollgate)).toHaveLength(1);
    await tollgate.delete(`/v1/api_keys/${id}`);
    await expect.poll(async () => (await python('', { cell_id })).error).toContain('was revoked');
  });

  test('that no request waits for finish before a draining server stops', async () => {
    const tollgate = await startTollgate({ config: { limits: { cell_wait_seconds: 0.05 } } });
    const { python, path } = await newWorkbench(tollgate);
    const { cell_id } = (await python('import time\ntime.sleep(0.5)\n6 * 7')).data;
    await tollgate.drain(new AbortController().signal).then(tollgate.close);
    const restarted = cellsOf(await startTollgate({ dataDir: tollgate.dataDir }), path);
    expect((await restarted.python('', { cell_id })).data.results).toBe('42');
  });
});

describe('helpers', () => {
  test('a loop of 100 tool calls stops at a cap of 20, and the session pauses', async () => {
    const { tollgate, github } = await startWithGitHub();
    const session = await tollgate.newSession(WITH_WORKBENCH, { tool_call_cap: 20 });
    const { python } = await workbenchOf(tollgate, session);
    const { data } = await python(
      `${THREADS}for _, error in ThreadPoolExecutor(8).map(lambda _: ${READ}, range(100)): print(error or "sent")`,
    );
    expect(data.stdout.match(/^sent$/gm)).toHaveLength(20);
    expect(data.stdout).toContain('reached its cap of 20');
    expect(github.requests).toHaveLength(20);
    expect(await recordedLines(tollgate, { outcome: 'succeeded' })).toEqual(
      Array(20).fill(expect.stringMatching(/^workbench GITHUB_/)),
    );
    expect(await session.get()).toMatchObject({
      status: 'paused',
      failure_code: 'tool_call_cap',
      tool_calls: 20,
    });
    await expect.poll(() => sandboxesOf(tollgate)).toEqual([]);
    expect((await python(READ)).error).toContain('The session is paused');
  });

  test('each of many threads gets its own result, and no credential is in the sandbox', async () => {
    const { tollgate, github } = await startWithGitHub();
    const { value, bash } = await newWorkbench(tollgate);
    const create = `lambda n: run_composio_tool("GITHUB_CREATE_AN_ISSUE", dict(${JSON.stringify(REPO)}, title=str(n)))[0]["data"]["title"]`;
    expect(await value(`list(ThreadPoolExecutor(60).map(${create}, range(60)))`, THREADS)).toEqual(
      Array.from({ length: 60 }, (_, n) => String(n)),
    );
    expect(await value('proxy_execute("get", "/user", "github", query_params={"a": [1, 2]})')).toMatchObject([
      { login: 'mona' },
      '',
    ]);
    expect(github.requests.at(-1).url).toBe('/user?a=1&a=2');
    expect(await value('proxy_execute("GET", "/repos/mona/none", "github")')).toEqual([
      {},
      expect.stringContaining('answered 404'),
    ]);
    const { stdout } = (await bash('env; grep -rhI "" /etc/tollgate/*.json /home/user /mnt/files')).data;
    expect([
      stdout.includes('HOME=/home/user'),
      stdout.includes(GITHUB_TOKEN),
      stdout.includes(tollgate.key),
    ]).toEqual([true, false, false]);
  });

  test('follow the settings of the moment, even within one cell', async () => {
    let change = () => {};
    const { tollgate, github } = await startWithGitHub({ beforeRelay: () => change() });
    const { value, path } = await newWorkbench(tollgate);
    change = () =>
      tollgate.patch(path, { toolkits: ['slack'], workbench: { enable_proxy_execution: false } });
    expect(
      await value(
        `[e for _, e in (${READ}, ${READ}, web_search("a"), proxy_execute("GET", "/user", "github"), invoke_llm("a"))]`,
      ),
    ).toEqual([
      '',
      expect.stringContaining('not allowed in this session'),
      expect.stringMatching(/COMPOSIO_SEARCH_WEB/),
      expect.stringContaining('proxy_execute is switched off'),
      expect.stringContaining('[workbench.llm]'),
    ]);
    expect(github.requests).toHaveLength(1);
  });

  test('a call waits in its cell for approval, and is then sent once', async () => {
    const { tollgate, github } = await startWithGitHub();
    const { value } = await newWorkbench(tollgate, {
      require_approval: { tools: ['GITHUB_GET_A_REPOSITORY'] },
    });
    const cell = value(READ);
    await expect.poll(async () => (await tollgate.get('/v1/approvals')).data).toHaveLength(1);
    expect(github.requests).toEqual([]);
    await tollgate.post(`/v1/approvals/${(await tollgate.get('/v1/approvals')).data[0].id}/approve`);
    expect(await cell).toMatchObject([{ data: { name: 'shop' } }, '']);
    expect(github.requests).toHaveLength(1);
  });

  test("web_search gives text, and invoke_llm asks the operator's model up to a daily ration", async () => {
    const results = [{ url: 'https://example.com/a', title: 'A', content: 'About a.' }];
    const search = await startHost('search.example', (_, response) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ results })),
    );
    const model = await startHost(undefined, ({ headers, body }, response) => {
      const content = `${JSON.parse(body).messages[0].content} ${headers.authorization}`;
      response.end(JSON.stringify({ choices: [{ message: { content } }] }));
    });
    const clock = manualClock();
    const llm = {
      base_url: `http://${model.address}/v1`,
      model: 'small',
      api_key_env: 'KEY',
      calls_per_day: 3,
    };
    const toolkits = { composio_search: { provider: 'searxng', base_url: 'https://search.example' } };
    const { value } = await newWorkbench(
      await startTollgate({
        config: { workbench: { llm }, toolkits },
        variables: { KEY: 'model-key' },
        hosts: [search],
        clock,
      }),
    );
    expect(await value('web_search("a")')).toEqual(['[1] A: About a.\n\n[1] https://example.com/a', '']);
    const answers = await value('sorted(ThreadPoolExecutor(10).map(invoke_llm, ["hi"] * 10))', THREADS);
    expect(answers).toEqual([
      ...Array(7).fill(['', expect.stringContaining('its 3 model calls')]),
      ...Array(3).fill(['hi Bearer [secret]', '']),
    ]);
    expect(model.requests.map(({ url, body }) => [url, JSON.parse(body).max_tokens])).toEqual(
      Array(3).fill(['/v1/chat/completions', 4096]),
    );
    clock.advance(86_400_000);
    await expect.poll(async () => (await value('invoke_llm("hi")'))[1]).toBe('');
  });

  test('files are shared by address, attached by key and read as text', async () => {
    const dropbox = await startHost('content.dropboxapi.com', (_, response) => response.end('{}'));
    const api = await startHost('api.dropboxapi.com', (_, response) => response.end('{}'));
    const tollgate = await startTollgate({ hosts: [dropbox, api] });
    await tollgate.post('/v1/integrations/composio/dropbox/connect', { token: 'the-dropbox-token' });
    const { value, bash, path } = await newWorkbench(tollgate);
    const setUp = `
import zipfile
open("a.txt", "w", encoding="utf-16").write("héllo")
with zipfile.ZipFile("b.docx", "w") as z:
    z.writestr("word/document.xml", '<d xmlns="w"><p><r><t>One </t></r><r><t>two</t></r></p><p><t>three</t></p></d>')`;
    expect(
      await value('[smart_file_extract(name, False) for name in ("a.txt", "b.docx", "none")]', setUp),
    ).toEqual([
      ['héllo', ''],
      ['One two\nthree', ''],
      ['', expect.stringContaining('No such file')],
    ]);
    const [upload] = await value('upload_local_file("a.txt", "b.docx")');
    expect(upload).toMatchObject({ uploaded_file: 'files.zip', type: 'application/zip' });
    expect(await (await fetch(upload.s3_url)).text()).toMatch(/^PK.*a\.txt.*b\.docx/s);
    await bash('for zip in /mnt/files/uploads/*/*; do echo changed > $zip; done');
    const args = JSON.stringify({ path: '/a.zip', content: { s3key: upload.s3key } });
    expect((await value(`run_composio_tool("DROPBOX_UPLOAD_FILE", ${args})`))[1]).toBe('');
    expect(dropbox.requests).toMatchObject([{ body: expect.stringMatching(/^PK/) }]);

    await bash(`ln -s ${tollgate.dataDir}/master.key /mnt/files/key`);
    const reply = await tollgate.call('POST', `${path}/mounts/files/download_url`, {
      mount_relative_path: 'key',
    });
    expect([existsSync(join(tollgate.dataDir, 'master.key')), reply.status]).toEqual([true, 404]);
  });
});

test('a large result is previewed, and is a file by the time that a cell looks for it', async () => {
  const issues = Array.from({ length: 2000 }, (_, number) => ({ number, title: `Issué ${number}` }));
  const { tollgate } = await startWithGitHub({
    beforeRelay: ({ url }, response) =>
      url.includes('/issues') && response.writeHead(200).end(JSON.stringify(issues)),
  });
  const LIST = { tool_slug: 'GITHUB_LIST_REPOSITORY_ISSUES', arguments: REPO };
  const WHO = { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} };
  const { execute, call, path } = await connectMcp(tollgate, { workbench: { auto_offload_threshold: 5000 } });

  const large = await execute([LIST, WHO]);
  expect(large.length).toBeLessThan(6500);
  expect(large.data.results).toMatchObject([
    {
      result_id: expect.any(String),
      response: { data_preview: {}, structure_info: { issues: ['2000 items', { title: 'string' }] } },
    },
    { response: { data: { login: 'mona' } } },
  ]);
  expect((await execute([WHO])).data.remote_file_info).toBeUndefined();
  const synced = await call('MULTI_EXECUTE_TOOL', { tools: [WHO], sync_response_to_workbench: true });
  const direct = await tollgate.post(`${path}/execute`, { ...LIST, enable_auto_workbench_offload: true });
  expect(direct.data.data_preview.issues.length).toBeLessThan(200);
  expect(existsSync(join(tollgate.dataDir, 'volumes'))).toBe(false);

  const files = JSON.stringify([large, synced, direct].map(({ data }) => data.remote_file_info.file_path));
  expect(
    await cellsOf(tollgate, path).value(
      '[a["issues"][-1]["title"], b["login"], len(c["issues"])]',
      `a, b, c = (json.load(open(f))["results"][0]["response"]["data"] for f in ${files})`,
    ),
  ).toEqual(['Issué 1999', 'mona', 2000]);
});

test("Composio's SDK runs a cell, and lists and deletes the file that it wrote", async () => {
  const { Composio } = await import(join(composioSdk(), '@composio/core/dist/index.mjs'));
  const { url: baseURL, key: apiKey } = await startTollgate();
  const composio = new Composio({ apiKey, baseURL, allowTracking: false, disableVersionCheck: true });
  const session = await composio.create('ada');
  const code_to_execute = 'open("/mnt/files/a.txt", "w").write("abc")';
  expect(await session.execute('COMPOSIO_REMOTE_WORKBENCH', { code_to_execute })).toMatchObject({
    data: { results: '3' },
    error: null,
  });
  const { files } = session.experimental;
  expect((await files.list()).items).toMatchObject([{ mountRelativePath: 'a.txt', size: 3 }]);
  expect(await (await fetch((await files.download('a.txt')).downloadUrl)).text()).toBe('abc');
  await files.delete('a.txt');
  expect((await files.list()).items).toEqual([]);
});

describe('a workbench', () => {
  const curl = (host) => `curl -sS https://${host}/`;

  test("of an SDK's session reaches only the hosts that the operator allows", async () => {
    const hosts = await Promise.all(['a.example', 'b.example'].map((name) => startHost(name)));
    const { value, bash } = await newWorkbench(
      await startTollgate({ hosts, config: { workbench: { allow: ['a.example'] } } }),
    );
    expect(
      await value('urlopen("https://a.example").read().decode()', 'from urllib.request import urlopen'),
    ).toBe('ok');
    expect((await bash(curl('b.example'))).data.stdout).toContain('workbench.allow');
    await (await newWorkbench(await startTollgate({ hosts }))).bash(curl('a.example'));
    expect(hosts.map(({ requests }) => requests.length)).toEqual([1, 0]);
  });

  test("is given none of the workspace's known values, by a host or in a cell", async () => {
    const value = 'npm_storedAndNeverGranted0123456789';
    const hosts = [await startHost('a.example', (_request, response) => response.end(value))];
    const tollgate = await startTollgate({ hosts, config: { workbench: { allow: ['a.example'] } } });
    await tollgate.post('/v1/secrets', { name: 'NPM_TOKEN', value, bindings: [{ host: 'npm.example' }] });
    const { bash } = await newWorkbench(tollgate);
    expect((await bash(curl('a.example'))).data.stdout).toBe('REDACTED');
    expect((await bash(`echo ${value}`)).error).toContain('code holds the secret NPM_TOKEN');
  });

  test("of a session has its environment's hosts and none of its secrets, and is audited", async () => {
    const hosts = await Promise.all(['a.example', 'bound.example'].map((name) => startHost(name)));
    const tollgate = await startTollgate({ hosts, config: { workbench: { allow: ['bound.example'] } } });
    await tollgate.post('/v1/secrets', {
      name: 'TOKEN',
      value: 'the-real-value',
      bindings: [{ host: 'bound.example' }],
    });
    const session = await tollgate.newSession({
      ...WITH_WORKBENCH,
      secrets: ['TOKEN'],
      network: { allow: ['a.example'] },
    });
    const placeholder = (await session.sh('printf %s $TOKEN')).stdout;
    const command = `echo "[$TOKEN]"; ${curl('a.example')}; ${curl('bound.example')} -H "authorization: Bearer ${placeholder}"`;
    const { data } = await session.callTool('COMPOSIO_REMOTE_BASH_TOOL', { command });
    expect(data.stdout).toMatch(/^\[\]\nok.*placeholder_out_of_scope/);
    const audited = (await tollgate.get(`${session.path}/egress`)).data.filter(({ host }) =>
      host.endsWith('.example'),
    );
    expect(audited.map(({ verdict }) => verdict)).toEqual(['allowed', 'refused']);
  });

  test('costs sandbox time only during a cell, within the budget, and stops with its session', async () => {
    const clock = manualClock();
    const { tollgate, github } = await startWithGitHub({
      clock,
      config: { pricing: { sandbox_usd_per_hour: 60 } },
      beforeRelay: () => clock.advance(5000),
    });
    const session = await tollgate.newSession(WITH_WORKBENCH, { budget_usd: 0.05 });
    const { python } = await workbenchOf(tollgate, session);
    await python(READ);
    clock.advance(5000);
    expect((await session.get()).usage.sandbox_usd).toBeCloseTo(5 / 60);

    // Cells that are refused do not keep it from being idle.
    for (const minutes of [14, 1]) {
      expect(sandboxesOf(tollgate)).toHaveLength(1);
      expect((await python('1')).error).toContain('spent its budget');
      clock.advance(minutes * 60_000);
    }
    await expect.poll(() => sandboxesOf(tollgate)).toEqual([]);

    await tollgate.patch(session.path, { budget_usd: null });
    const cell = python(`${READ}\nimport time; time.sleep(60)`);
    await expect.poll(() => github.requests).toHaveLength(2);
    await session.act('pause');
    expect([(await cell).error, sandboxesOf(tollgate)]).toEqual([
      expect.stringContaining('The session was paused.'),
      [],
    ]);
    await session.act('resume');
    expect((await python('1')).data.results).toBe('1');
    await session.act('end');
    await expect
      .poll(() => [...sandboxesOf(tollgate), ...readdirSync(join(tollgate.dataDir, 'volumes'))])
      .toEqual([]);
  });

  test('stops when it is idle, must make room, is deleted, or its server stops', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock, config: { limits: { workbenches: 1 } } });
    const [one, two] = [await newWorkbench(tollgate), await newWorkbench(tollgate)];
    const untilRunning = (count) => expect.poll(() => sandboxesOf(tollgate)).toHaveLength(count);
    await one.python('1');
    await two.python('1');
    await untilRunning(1);
    clock.advance(15 * 60_000);
    await untilRunning(0);

    const deleted = one.bash('sleep 60');
    await untilRunning(1);
    expect((await two.python('1')).error).toContain('limits.workbenches');
    await tollgate.delete(one.path);
    expect((await deleted).error).toContain('stopped before the cell finished');
    await two.python('1');
    await tollgate.close();
    expect(sandboxesOf(tollgate)).toEqual([]);
  });

  test('keeps its variables whichever server gets a cell, and moves with its files when its own stops', async () => {
    const tollgate = await startTollgate();
    const here = await newWorkbench(tollgate);
    const other = await startTollgate({ dataDir: tollgate.dataDir });
    const there = cellsOf(other, here.path);
    await Promise.all(
      [here, there, here, there].map(({ python }) => python('x = globals().get("x", 0) + 1')),
    );
    expect([await here.value('x'), await there.value('x')]).toEqual([4, 4]);
    expect(sandboxesOf(tollgate)).toHaveLength(1);

    const moving = await newWorkbench(tollgate);
    await moving.python('x = 1\nopen("kept", "w").close()');
    await tollgate.close();
    const { data } = await cellsOf(other, moving.path).python(
      'import os\n"x" in dir(), os.path.exists("kept")',
    );
    expect(data).toMatchObject({ results: '(False, True)', notice: expect.stringContaining('started anew') });
  });
});
