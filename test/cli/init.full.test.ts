import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CHECKOUT, newUser } from '../support/cli.ts';
import { startGitea } from '../support/gitea.ts';
import { startHost, startTlsFront } from '../support/hosts.ts';
import { java, maven, mavenPlugins, pythonVenv } from '../support/programs/debian.ts';
import node20, { NODE_20 } from '../support/programs/node-20.ts';
import { tarballOf } from '../support/registry.ts';
import { writeFiles } from '../support/scratch.ts';

const PACKAGES = 'https://gitea.example/api/packages/mona';
const DEBIAN_REPOSITORY = '/usr/share/maven-repo';

let gitea: Awaited<ReturnType<typeof startGitea>>;
beforeAll(async () => {
  gitea = await startGitea({ publicUrl: 'https://gitea.example' });
});
afterAll(() => gitea?.stop());

async function publish(method, path, body) {
  const headers = { authorization: `token ${gitea.token}` };
  const reply = await fetch(`${gitea.url}/api/packages/mona/${path}`, { method, headers, body });
  if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
}

const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

async function userWith(files, ...hosts) {
  const front = await startTlsFront('gitea.example', { host: '127.0.0.1', port: new URL(gitea.url).port });
  return newUser({ files, hosts: [front, ...hosts] });
}

/** Runs init, and then the script in a sandbox. No test here asks a model, so the key is never used. */
async function initAndRun(user, script, edit = (toml) => toml) {
  const init = await user.tollgate(['init']);
  expect(init).toMatchObject({ code: 0, stdout: expect.not.stringContaining('not found') });
  const toml = readFileSync(join(user.project, 'environment.toml'), 'utf8');
  writeFiles(user.project, { 'environment.toml': edit(toml) });
  const result = await user.tollgate(['exec', '--', 'sh', '-ec', script]);
  expect(result, result.stdout + result.stderr).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('refused'),
  });
  return { ...result, toml };
}

const storeKey = (user, name = 'ANTHROPIC_API_KEY') =>
  user.tollgate(['secrets', 'set', name], { input: 'the-key-of-this-test' });

test("a Node project passes its tests on nvm's Node 20, and cannot publish", async () => {
  const manifest = { name: 'greeting', version: '1.0.0', bin: { greet: 'cli.js' } };
  const tarball = tarballOf({
    'package.json': JSON.stringify(manifest),
    'index.js': 'module.exports = "hello";',
    'cli.js': '#!/usr/bin/env node\nconsole.log("greeted by", process.version);',
  });
  const integrity = `sha512-${hash('sha512', tarball, 'base64')}`;
  const versions = { '1.0.0': { ...manifest, dist: { integrity } } };
  const _attachments = { 'greeting-1.0.0.tgz': { data: tarball.toString('base64') } };
  await publish(
    'PUT',
    'npm/greeting',
    JSON.stringify({ name: 'greeting', 'dist-tags': { latest: '1.0.0' }, versions, _attachments }),
  );

  const shop = { name: 'shop', version: '1.0.0', dependencies: { greeting: '1.0.0' } };
  const packages = { '': shop, 'node_modules/greeting': { version: '1.0.0', integrity } };
  const user = await userWith({
    'package.json': JSON.stringify({ ...shop, scripts: { test: 'node --test --test-reporter=tap' } }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
    '.nvmrc': `v${NODE_20}\n`,
    '.npmrc': `registry=${PACKAGES}/npm/\n//gitea.example/api/packages/mona/npm/:_authToken=${gitea.token}\n`,
    'shop.test.js':
      'require("node:test")("greets", () => require("node:assert").equal(require("greeting"), "hello"));',
  });
  const install = `mkdir -p "$0/bin" "$0/lib/node_modules" && cp "$1" "$0/bin" && cp -r "$2" "$0/lib/node_modules" &&
    ln -s ../lib/node_modules/npm/bin/npm-cli.js "$0/bin/npm"`;
  const prefix = join(user.home, `.nvm/versions/node/v${NODE_20}`);
  execFileSync('sh', ['-c', install, prefix, node20(), join(CHECKOUT, 'node_modules/npm')]);
  await storeKey(user, 'CLAUDE_CODE_OAUTH_TOKEN');

  const { stdout, toml } = await initAndRun(
    user,
    'npm test; npm install --global greeting; greet; npm publish --//gitea.example/api/packages/mona/npm/:_authToken=mine 2>&1 || true',
  );
  expect(stdout).toContain('# pass 1');
  expect(stdout).toContain(`greeted by v${NODE_20}`);
  expect(stdout).toContain('gitea.example is allowed for downloads only');
  expect(toml).toContain('secrets = ["CLAUDE_CODE_OAUTH_TOKEN"]');
  expect(toml).not.toContain(gitea.token);
});

test("a Python project passes its tests, once it is given the registry's address", async () => {
  pythonVenv();
  const wheel = zipOf({
    'greeting.py': 'TEXT = "hello"\n',
    'greeting-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n',
    'greeting-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'greeting-1.0.dist-info/RECORD': '',
  });
  const form = new FormData();
  const fields = { name: 'greeting', version: '1.0', sha256_digest: hash('sha256', wheel) };
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  form.set('content', new File([wheel], 'greeting-1.0-py3-none-any.whl'));
  await publish('POST', 'pypi', form);

  const user = await userWith({
    'requirements.txt': 'greeting==1.0\n',
    'pyproject.toml': '[project]\nname = "shop"\nrequires-python = ">=3.9"\n',
    'test_shop.py': `import greeting, unittest
class Shop(unittest.TestCase):
    def test_greets(self): self.assertEqual(greeting.TEXT, "hello")\n`,
  });
  await storeKey(user);
  const { stdout } = await initAndRun(user, 'python -m unittest 2>&1; command -v python', (toml) =>
    toml.replace(/^# mirrors = .*/m, `mirrors = { pypi = "${PACKAGES}/pypi/simple" }`),
  );
  expect(stdout).toMatch(/Ran 1 test.*OK\n\/home\/agent\/.venv\/bin\/python\n$/s);
});

test("a Maven project passes its tests, with the user's mirror of Maven Central", async () => {
  for (const install of [java, maven, mavenPlugins]) install();
  const coordinates = (group, artifact, version) =>
    `<groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>`;
  const pom = (artifact, rest = '') =>
    `<project><modelVersion>4.0.0</modelVersion>${coordinates('example', artifact, '1.0')}${rest}</project>`;
  await publish('PUT', 'maven/example/greeting/1.0/greeting-1.0.pom', pom('greeting'));
  await publish('PUT', 'maven/example/greeting/1.0/greeting-1.0.jar', zipOf({ 'greeting.txt': 'hello' }));
  const mirror = await startHost('mirror.example', async ({ url }, response) => {
    const file = await readFile(join(DEBIAN_REPOSITORY, url.replace(/\.sha1$/, ''))).catch(() => undefined);
    response.writeHead(file ? 200 : 404).end(file && url.endsWith('.sha1') ? hash('sha1', file) : file);
  });

  const plugins = ['resources', 'compiler', 'surefire'].map((name) => {
    const [jar] = globSync(`${DEBIAN_REPOSITORY}/org/apache/maven/plugins/maven-${name}-plugin/*/*.jar`);
    return `<plugin>${coordinates('org.apache.maven.plugins', `maven-${name}-plugin`, basename(dirname(jar)))}</plugin>`;
  });
  const files = {
    'pom.xml': pom(
      'shop',
      `<properties><maven.compiler.release>17</maven.compiler.release></properties>
      <repositories><repository><id>gitea</id><url>${PACKAGES}/maven</url></repository></repositories>
      <dependencies>
        <dependency>${coordinates('example', 'greeting', '1.0')}</dependency>
        <dependency>${coordinates('junit', 'junit', '4.x')}</dependency>
      </dependencies>
      <build><plugins>${plugins.join('')}</plugins></build>`,
    ),
    // A build this short ends before the optimizing compiler has paid for itself.
    '.mvn/jvm.config': '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
    'src/test/java/ShopTest.java': `public class ShopTest {
      @org.junit.Test public void greets() throws Exception {
        org.junit.Assert.assertEquals("hello", new String(getClass().getResourceAsStream("/greeting.txt").readAllBytes()));
      }
    }`,
  };
  const user = await userWith(files, mirror);
  writeFiles(user.home, {
    '.m2/settings.xml':
      '<settings><mirrors><mirror><mirrorOf>central</mirrorOf><url>https://mirror.example</url></mirror></mirrors></settings>',
  });
  await storeKey(user);
  const { stdout } = await initAndRun(user, 'mvn --batch-mode --no-transfer-progress test');
  expect(stdout).toContain('Tests run: 1, Failures: 0, Errors: 0');
});
