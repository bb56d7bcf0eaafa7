import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { startGitea } from '../support/gitea.ts';
import { startTlsFront } from '../support/hosts.ts';
import { openssl, python } from '../support/programs/debian.ts';
import { startTollgate } from '../support/server.ts';

// Real clients, in the sandbox, with only the variables that Tollgate sets, against a real Gitea.
const gitea = await startGitea({ publicUrl: 'https://git.example' });
afterAll(gitea.stop);

/** Gitea is both https://git.example and its own plain, private address. */
async function setUp() {
  const front = await startTlsFront('git.example', { host: '127.0.0.1', port: new URL(gitea.url).port });
  const tollgate = await startTollgate({
    hosts: [front],
    config: { outbound: { allow_private: [gitea.address] } },
  });
  const bindings = [{ host: 'git.example' }, { host: gitea.address }];
  await tollgate.post('/v1/secrets', { name: 'TOKEN', value: gitea.token, bindings });
  const session = await tollgate.newSession({ secrets: ['TOKEN'] });
  async function run(script) {
    const { exit_code, stdout, stderr } = await session.sh(`set -e\n${script}`);
    expect(exit_code, stderr).toBe(0);
    return stdout;
  }
  return { tollgate, session, run };
}

test.each(['https', 'http'])(
  'git clones and pushes over %s, with a placeholder as its password',
  async (scheme) => {
    const { run } = await setUp();
    await gitea.api('POST', '/user/repos', { name: scheme, private: true, auto_init: true });
    const remote = `${scheme}://mona:$TOKEN@${scheme === 'https' ? 'git.example' : gitea.address}/mona/${scheme}.git`;
    // Above 1 MB, git sends its pack in chunks, after a request that only probes.
    const printed = await run(`
    git clone -q ${remote} first; cd first
    head -c 3000000 /dev/urandom > large; git add large; git commit -qm 'Add a large file'; git push -q
    git clone -q ${remote} ../second; cmp large ../second/large
    git rev-parse HEAD; cat .git/config`);
    const [commit] = await gitea.api('GET', `/repos/mona/${scheme}/commits?limit=1&stat=false&files=false`);
    expect(printed.split('\n')[0]).toBe(commit.sha);
    expect(printed).not.toContain(gitea.token);
  },
);

test("curl, Python and Node's fetch sign in, and the certificate passes the strictest check", async () => {
  const { run } = await setUp();
  const url = 'https://git.example/api/v1/user';
  const printed = await run(`
    curl -fsS -H "authorization: token $TOKEN" ${url}
    node -e 'fetch("${url}", { headers: { authorization: "token " + process.env.TOKEN } }).then((r) => r.text()).then(console.log)'
    ${python()} - <<'END'
import os, ssl, urllib.request as web
context = ssl.create_default_context()
context.verify_flags |= ssl.VERIFY_X509_STRICT
print(web.urlopen(web.Request("${url}", headers={"authorization": "token " + os.environ["TOKEN"]}), context=context).read().decode())
END
    ${openssl()} s_client -proxy 127.0.0.1:3128 -connect git.example:443 < /dev/null > leaf
    ${openssl()} verify -x509_strict -purpose sslserver -verify_hostname git.example -CAfile $SSL_CERT_FILE leaf`);
  expect(printed.match(/"login":"mona"/g)).toHaveLength(3);
  expect(printed).toContain('leaf: OK');
});

test('npm publishes a scoped package and installs it again', async () => {
  const { tollgate, session, run } = await setUp();
  // The sandbox has node, and has npm only where the host keeps it under /usr. So it gets a copy.
  const npm = realpathSync(execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim());
  const archive = execFileSync('tar', ['-chC', join(dirname(npm), '../..'), 'npm'], { maxBuffer: Infinity });
  await tollgate.put(`${session.path}/files`, archive);
  const registry = '//git.example/api/packages/mona/npm/';
  const printed = await run(`
    npm() { node /workspace/npm/bin/npm-cli.js --no-audit --no-update-notifier "$@" >&2; }
    printf '%s\\n' 'registry=https:${registry}' '${registry}:_authToken=\${TOKEN}' > ~/.npmrc
    mkdir library app
    cd library; echo '{"name": "@mona/greeting", "version": "1.0.0"}' > package.json
    echo 'module.exports = "hello"' > index.js; npm publish
    cd ../app; echo '{}' > package.json; npm install --cache=/tmp/empty @mona/greeting
    node -p 'require("@mona/greeting")'`);
  expect(printed).toBe('hello\n');
});
