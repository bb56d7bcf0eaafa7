import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installedInHome } from '../../src/platform/environments/toolchains/installed.ts';
import { Toolchains } from '../../src/platform/environments/toolchains/toolchains.ts';
import { toolchainsAddition } from '../../src/platform/sessions/toolchains.ts';
import { configSchema } from '../../src/server/config.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const TOKEN = 'token-that-lies-beside-a-toolchain';
const NODE = '.nvm/versions/node/v5.11.0';
const CONDA = 'miniforge3/envs/lab';

/** Each program says which folder it is in. test/cli/init.full.test.ts has real ones. */
function homeWith(programs, files = {}) {
  const scripts = programs.map((path) => [path, `#!/bin/sh\necho ${path}\n`]);
  const home = scratchFolder({ ...Object.fromEntries(scripts), ...files });
  execFileSync('chmod', ['-R', 'a+rx', home]);
  return home;
}

test("each version manager's toolchains are found, with their versions", async () => {
  const versions = {
    node: {
      [`${NODE}/bin/node`]: '5.11.0',
      '.local/share/fnm/node-versions/v18.2.0/installation/bin/node': '18.2.0',
      '.volta/tools/image/node/22.1.0/bin/node': '22.1.0',
      'elsewhere [1]/installs/nodejs/16.3.0/bin/node': '16.3.0',
      '.local/share/mise/installs/node/21.0.0/bin/node': '21.0.0',
    },
    python: {
      '.pyenv/versions/3.14.0rc1/bin/python3': '3.14.0rc1',
      '.local/share/uv/python/cpython-3.12.4-linux-x86_64-gnu/bin/python3': '3.12.4',
      [`${CONDA}/bin/python3`]: '3.10.2',
    },
    java: { '.sdkman/candidates/java/8.0.402-tem/bin/java': '8.0' },
    maven: { '.sdkman/candidates/maven/3.9.6/bin/mvn': '3.9.6' },
    go: { 'sdk/go1.22.1/bin/go': '1.22.1' },
    rust: { '.rustup/toolchains/stable-x86_64-unknown-linux-gnu/bin/rustc': '1.80.1' },
  };
  const HOME = homeWith(Object.values(versions).flatMap(Object.keys), {
    [`${CONDA}/conda-meta/python-3.10.2-h1_0.json`]: '',
    '.sdkman/candidates/java/8.0.402-tem/release': 'JAVA_VERSION="1.8.0_402"\n',
    '.rustup/toolchains/stable-x86_64-unknown-linux-gnu/lib/rustlib/multirust-channel-manifest.toml':
      '[pkg.cargo]\nversion = "0.81.0"\n[pkg.rustc]\nversion = "1.80.1 (3f5fd8dd4 2024-08-06)"\n',
  });
  for (const [name, expected] of Object.entries(versions)) {
    const found = await installedInHome(name, { HOME, ASDF_DATA_DIR: join(HOME, 'elsewhere [1]') });
    const inHome = found.filter(({ folder }) => folder.startsWith(HOME));
    expect(inHome.map(({ version }) => version).sort()).toEqual(Object.values(expected).sort());
  }
});

test("the server's own Node is a toolchain, unless its folder is one that the user's other files share", async () => {
  const folders = ['node-v24', '.local', '.'];
  const HOME = homeWith(folders.map((folder) => `${folder}/lib/node_modules/npm/index.js`));
  const { execPath } = process;
  onTestFinished(() => void Object.assign(process, { execPath }));
  const found = [];
  for (const folder of folders) {
    process.execPath = join(HOME, folder, 'bin/node');
    found.push(...(await installedInHome('node', { HOME })));
  }
  expect(found).toMatchObject([{ folder: join(HOME, 'node-v24') }]);
});

test('a session gets its toolchains without their credentials, until the server is shared', async () => {
  const secrets = [
    '.npmrc',
    `${NODE}/etc/npmrc`,
    `${NODE}/lib/node_modules/npm/npmrc`,
    `${NODE}/lib/node_modules/private-cli/.env`,
    ...['pip.conf', '.condarc', 'conda-meta/history', 'etc/conda/activate.d/a.sh'].map(
      (path) => `${CONDA}/${path}`,
    ),
  ];
  const HOME = homeWith(
    [
      ...['v5.9.0', 'v5.11.0', 'v22.0.0'].map((version) => `.nvm/versions/node/${version}/bin/node`),
      `${NODE}/lib/node_modules/npm/index.js`,
      `${CONDA}/bin/python3`,
      'offered/bin/zig',
    ],
    Object.fromEntries(secrets.map((path) => [path, TOKEN])),
  );
  const config = { toolchains: { offer: { 'zig@0.13.0': join(HOME, 'offered') } } };
  const tollgate = await startTollgate({ config, variables: { HOME } });
  const problemOf = (toolchains, more) => tollgate.newSession({ toolchains, ...more }).catch(String);

  const session = await tollgate.newSession({ toolchains: ['node@5', 'conda@lab', 'zig@>=0.12'] });
  const script = `node; python3; zig; /opt/tollgate/bin/node -p process.version
    touch ${HOME}/${NODE}/bin/new 2>/dev/null || echo read-only; cd ${HOME}; find . -type f | sort`;
  expect((await session.sh(script)).stdout.trim().split('\n')).toEqual([
    `${NODE}/bin/node`,
    `${CONDA}/bin/python3`,
    'offered/bin/zig',
    process.version,
    'read-only',
    `./${NODE}/bin/node`,
    `./${NODE}/lib/node_modules/npm/index.js`,
    `./${CONDA}/bin/python3`,
    './offered/bin/zig',
  ]);

  expect(await problemOf(['node@7'])).toMatch(
    /409.*toolchain_missing.*It has node .*5\.11\.0.*nvm install 7/,
  );
  expect(await problemOf(['node@../../.ssh'])).toContain('cannot be a path');
  expect(await problemOf(['node'], { image: 'node:22' })).toContain('cannot go with an image');
  expect((await tollgate.get('/v1/sessions')).data).toHaveLength(1);

  await tollgate.post('/v1/api_keys', { name: 'a colleague', kind: 'member' });
  expect(await problemOf(['conda@lab'])).toMatch(/keys besides the operator's.*toolchains\.offer/);
  await tollgate.post('/v1/people', { email: 'ada@example.com', role: 'member' });
  expect(await problemOf(['conda@lab'])).toContain('people have been added');
  await expect(session.sh('true')).rejects.toThrow('toolchain_missing');
  const toml = 'name = "a"\nharness = "claude-code"\ntoolchains = ["node@5", "zig"]';
  const preview = await tollgate.post('/v1/environments/preview', toml, {
    'content-type': 'application/toml',
  });
  expect(preview.grants.toolchains.map(({ version }) => version)).toEqual([null, '0.13.0']);
  const offered = await tollgate.newSession({ toolchains: ['zig'] });
  expect((await offered.sh('zig')).stdout).toBe('offered/bin/zig\n');
});

test.each([
  [true, {}, '127.0.0.1', false],
  [false, {}, '0.0.0.0', true],
  [false, { public_url: 'https://tollgate.example' }, '127.0.0.1', true],
  [true, { public_url: 'https://tollgate.example', toolchains: { from_home: true } }, '0.0.0.0', true],
  [false, { toolchains: { from_home: false } }, '127.0.0.1', false],
  [false, { sandbox: { driver: 'kubernetes' }, toolchains: { from_home: true } }, '127.0.0.1', false],
])('the home is shown (%s) with %j on %s', async (isShown, config, host, isLongRunningServer) => {
  const variables = { HOME: homeWith([`${NODE}/bin/node`]) };
  const toolchains = new Toolchains({ isLongRunningServer, variables }, configSchema.parse(config), host);
  expect((await toolchains.find('node@5'))?.version).toBe(isShown ? '5.11.0' : undefined);
});

test("a pod gets the offered folder of its image, which the server's machine need not have", async () => {
  const offer = { 'java@21.0.2': '/opt/in-the-image' };
  const config = configSchema.parse({ sandbox: { driver: 'kubernetes' }, toolchains: { offer } });
  const parts = {
    toolchains: new Toolchains({ variables: {} }, config, '0.0.0.0'),
    sandboxes: { cluster: {} },
  };
  const session = { environment: JSON.stringify({ toolchains: ['java@21.0.2'] }) };
  expect(await toolchainsAddition(parts, session)).toMatchObject({
    hostFolders: ['/opt/in-the-image'],
    path: ['/opt/in-the-image/bin'],
    env: { JAVA_HOME: '/opt/in-the-image' },
  });
});
