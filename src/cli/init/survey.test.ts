import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { git } from '../../../test/support/projects.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { environmentTemplate } from '../../client/environment-template.ts';
import { environmentConfigSchema } from '../../platform/environments/config.ts';
import { cloneUrl } from './addresses.ts';
import { surveyProject } from './survey.ts';

const TOKEN = 'a1b2c3d4e5f6a7b8c9d0';
const VENV = 'python3 -m venv "$VIRTUAL_ENV"';

/** The file that init would write, as the server reads it. */
async function configFor(files, { home = {}, variables, folder = scratchFolder(files) } = {}) {
  const { settings, leftOut } = await surveyProject(folder, { HOME: scratchFolder(home), ...variables });
  const toml = environmentTemplate('shop', settings);
  expect(toml + leftOut).not.toContain(TOKEN);
  return { ...environmentConfigSchema.parse(parse(toml)), leftOut };
}

const PROJECTS = {
  npm: [
    {
      'package.json': '{"engines": {"node": ">=18"}}',
      'package-lock.json': '{}',
      '.nvmrc': '# Pinned for CI\nv20.11.0 # LTS\n',
      '.npmrc': `; ours\nregistry=https://me:${TOKEN}@npm.acme.example/all/\n@ui:registry = https://npm.pkg.github.com\n//npm.acme.example/:_authToken=${TOKEN}\n`,
    },
    {
      toolchains: ['node@20.11.0'],
      setup: ['npm ci'],
      network: {
        registries: ['npm', 'https://npm.pkg.github.com/'],
        mirrors: { npm: 'https://npm.acme.example/all/' },
      },
    },
  ],
  pnpm: [
    { 'package.json': '{"engines": {"node": "^18 || >=20"}}', 'pnpm-lock.yaml': "lockfileVersion: '6.0'\n" },
    {
      toolchains: ['node@^18 || >=20'],
      setup: ['npm install --global pnpm@8', 'pnpm install --frozen-lockfile'],
    },
  ],
  yarn: [
    { 'package.json': '{"packageManager": "yarn@4.5.0+sha512.ab"}', 'yarn.lock': '', '.nvmrc': 'lts/iron\n' },
    {
      toolchains: ['node@20'],
      setup: ['npm install --global @yarnpkg/cli-dist@4.5.0', 'yarn install --immutable'],
      network: { registries: ['yarn'] },
    },
  ],
  'bun, in a dev container': [
    {
      'package.json': '{}',
      'bun.lock': '',
      '.devcontainer/devcontainer.json': '// Ours\n{"image": "node:22",}',
    },
    {
      image: 'node:22',
      setup: ['npm install --global --allow-scripts=bun bun@1', 'bun install --frozen-lockfile'],
    },
  ],
  pip: [
    {
      'requirements.txt': `--extra-index-url https://u:${TOKEN}@py.acme.example/simple # ours\n# -i https://old.example\nflask\n`,
      'requirements-dev.txt': 'pytest\n',
      'pip.conf': '[global]\nindex-url = https://mirror.acme.example/pypi/simple\n',
      '.tool-versions': 'nodejs 20.1.0\npython 3.11.7 3.10.1\n',
    },
    {
      toolchains: ['python@3.11.7'],
      setup: [VENV, 'pip install -r requirements.txt -r requirements-dev.txt'],
      env: { VIRTUAL_ENV: '/home/agent/.venv' },
      network: {
        registries: ['pypi', 'https://py.acme.example/simple'],
        mirrors: { pypi: 'https://mirror.acme.example/pypi/simple' },
      },
    },
  ],
  'a Python package': [
    {
      'pyproject.toml':
        '[project]\nrequires-python = ">= 3.9, != 3.9.1, <3.13"\n[project.optional-dependencies]\ntest = []\ngpu = []\n',
    },
    { toolchains: ['python@>=3.9 <3.13'], setup: [VENV, "pip install -e '.[test]'"] },
  ],
  uv: [
    { 'pyproject.toml': '[project]\nrequires-python = "~=3.10"\n', 'uv.lock': '' },
    { toolchains: ['python@^3.10'], setup: [VENV, 'pip install uv', 'uv sync --frozen --inexact'] },
  ],
  Poetry: [
    { 'pyproject.toml': '[tool.poetry.dependencies]\npython = "^3.9"\n', '.python-version': '3.10\n' },
    { toolchains: ['python@3.10'], setup: [VENV, expect.any(String), 'poetry install --no-interaction'] },
  ],
  conda: [{ 'environment.yml': 'name: lab\ndependencies: [numpy]\n' }, { toolchains: ['conda@lab'] }],
  Maven: [
    {
      'pom.xml': `<?xml version="1.0"?>\n<project><properties><java.version>1.8</java.version><host>mvn.acme.example</host></properties>
        <!-- <repositories><repository><url>https://old.example</url></repository></repositories> -->
        <repositories><repository><url>\n https://\${host}/releases\n</url></repository></repositories>
        <distributionManagement><repository><url>https://upload.example</url></repository></distributionManagement></project>`,
    },
    {
      toolchains: ['java@>=8', 'maven'],
      network: { registries: ['maven', 'https://mvn.acme.example/releases'] },
    },
  ],
  Gradle: [
    {
      gradlew: '',
      '.sdkmanrc': 'java=21.0.2-tem\n',
      'build.gradle.kts':
        'repositories {\n google()\n maven { url = uri("https://jitpack.io") }\n // maven("https://old.example")\n}\n',
    },
    { toolchains: ['java@21'], network: { registries: ['gradle', 'google-maven', 'https://jitpack.io/'] } },
  ],
  'Go, Rust and Ruby': [
    {
      'go.mod': 'module shop\n\ngo 1.22.1\n',
      'Cargo.toml': '',
      'rust-toolchain.toml': '[toolchain]\nchannel = "nightly-2025-01-01" # for a feature\n',
      Gemfile: 'source "https://rubygems.org"\n',
      'mise.toml': '[tools]\nruby = "3.3"\n',
    },
    {
      toolchains: ['go@>=1.22', 'rust@nightly-2025-01-01', 'ruby@3.3'],
      setup: ['go mod download', 'cargo fetch', 'bundle install'],
      network: { registries: ['go', 'crates', 'rubygems'] },
    },
  ],
};

test.each(Object.entries(PROJECTS))(
  '%s gets a valid file, however its own were saved',
  async (_, [files, expected]) => {
    const config = await configFor(files);
    expect(config).toMatchObject(expected);
    for (const encoding of ['utf8', 'utf16le']) {
      const saved = Object.entries(files).map(([name, text]) => [
        name,
        Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, encoding),
      ]);
      expect(await configFor(Object.fromEntries(saved))).toEqual(config);
    }
  },
);

test("the user's own mirrors are taken up, unless a token may be in the path", async () => {
  const config = await configFor(
    { 'package.json': '{}', 'requirements.txt': '', 'pom.xml': '<project/>' },
    {
      home: {
        '.npmrc': `registry=https://npm.acme.example/${TOKEN}/all\n`,
        '.m2/settings.xml': `<settings><servers><server><password>${TOKEN}</password></server></servers>
          <mirrors><mirror><mirrorOf>*,!local</mirrorOf><url>https://mvn.acme.example/all</url></mirror></mirrors></settings>`,
      },
      variables: { PIP_INDEX_URL: `https://py.acme.example/simple?token=${TOKEN}` },
    },
  );
  expect(config.network.mirrors).toEqual({
    pypi: 'https://py.acme.example/simple',
    maven: 'https://mvn.acme.example/all',
  });
  expect(config.leftOut).toEqual([expect.stringContaining('npm.acme.example was left out')]);
});

test('a repository of several folders is set up in each, and its remote loses its credential', async () => {
  const folder = scratchFolder({ 'web/package.json': '{}', 'api/go.mod': '', 'docs/requirements.txt': '' });
  git(folder, 'init');
  git(folder, 'remote', 'add', 'origin', `https://me:${TOKEN}@git.acme.example/acme/shop.git`);
  expect(await configFor({}, { folder })).toMatchObject({
    setup: ['cd api && go mod download', 'cd web && npm install --no-package-lock'],
    repositories: [{ url: 'https://git.acme.example/acme/shop.git' }],
  });
  const remotes = [
    'git@github.com:a/b.git',
    'ssh://git@ssh.github.com:443/a/b.git',
    'work:a/b',
    '../b.git',
    '/srv/b',
    'file:///srv/b',
  ];
  expect(remotes.flatMap((remote) => cloneUrl(remote) ?? [])).toEqual(
    Array(2).fill('https://github.com/a/b.git'),
  );
});

test("a file that cannot be read is named, and nothing of a project's reaches a command", async () => {
  await expect(configFor({ 'package.json': `{"a": ${TOKEN}` })).rejects.toThrow(
    /package.json is not valid JSON\. Fix/,
  );
  const manifest = { packageManager: 'pnpm@9; rm -r ~', engines: { node: '../../.ssh' } };
  expect(await configFor({ 'package.json': JSON.stringify(manifest) })).toMatchObject({
    toolchains: ['node'],
    setup: ['npm install --global pnpm@9', 'pnpm install'],
  });
});
