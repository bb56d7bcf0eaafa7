import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { postgresProgram, startPostgres } from '../support/postgres.ts';
import { ssh } from '../support/programs/debian.ts';
import openssh from '../support/programs/openssh.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

/** OpenSSH's server, started for each connection as a user who exists only for it. */
async function startSshd() {
  const folder = scratchFolder({ passwd: 'dev:x:1000:1000::/:/bin/sh\n' });
  const file = (name) => join(folder, name);
  for (const key of ['host', 'user']) {
    execFileSync(join(openssh(), 'ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)]);
  }
  const asUser = '--unshare-user --uid 1000 --gid 1000 --die-with-parent --dev-bind / / --ro-bind'.split(' ');
  const options = [
    '-i',
    '-f/dev/null',
    '-h',
    file('host'),
    '-oStrictModes=no',
    `-oAuthorizedKeysFile=${file('user.pub')}`,
  ];
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const command = [...asUser, file('passwd'), '/etc/passwd', join(openssh(), 'sshd'), ...options];
    spawn('bwrap', command, { stdio: [socket, socket, 'ignore'] }).once('exit', () => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return {
    connectTo: { 'git.example:22': `127.0.0.1:${server.address().port}` },
    userKey: readFileSync(file('user'), 'utf8'),
    hostKey: readFileSync(file('host.pub'), 'utf8'),
  };
}

test("ssh and psql go through tunnels with no options, beside the agent's own PostgreSQL, and refusals are recorded", async () => {
  const [sshd, postgres] = await Promise.all([
    startSshd(),
    startPostgres({ settings: { cluster_name: 'outside' } }),
  ]);
  onTestFinished(postgres.close);
  const { host, username, password } = new URL(postgres.url);
  const tollgate = await startTollgate({
    hosts: [
      sshd,
      { connectTo: { 'db.example:5432': host, 'web.example:8080': (await startHost()).address } },
    ],
  });
  const tunnel = ['git.example:22', 'db.example:5432'];
  const session = await tollgate.newSession({ network: { allow: [...tunnel, 'web.example:8080'], tunnel } });

  const { stdout, stderr } = await session.sh(`
    PATH=${dirname(postgresProgram('psql'))}:$PATH
    # A spare connection for HTTP is as silent as MySQL's, and is not refused.
    exec 8</dev/tcp/web.example/8080; curl -s --noproxy '*' web.example:8080 >&2
    (exec 3</dev/tcp/mysql.example/3306; cat <&3) & waitsForServer=$!
    umask 077; mkdir ~/.ssh; echo '${sshd.userKey}' > ~/.ssh/id_ed25519; echo 'git.example ${sshd.hostKey}' > ~/.ssh/known_hosts
    ${ssh()} dev@git.example 'echo $USER' </dev/null
    ${ssh()} dev@other.example true </dev/null || echo refused

    initdb --no-sync /tmp/db >&2; pg_ctl start -D /tmp/db -o "-h '*' -k /tmp --cluster_name=inside" >&2
    name() { psql -Atc 'show cluster_name' "postgres://$1/postgres" || echo refused; }
    name ${username}:${password}@db.example; name localhost; name other.example
    wait $waitsForServer`);
  expect(stdout, stderr).toBe('dev\nrefused\noutside\ninside\nrefused\n');

  const refused = ['mysql.example:3306', 'other.example:22', 'other.example:5432'];
  const told = (await session.events('egress.refused')).map(
    ({ data }) => /add "(.+?)" to both/.exec(data.message)[1],
  );
  expect([...new Set(told)].sort()).toEqual(refused);
  const { data } = await tollgate.get(`${session.path}/egress`);
  const audited = (verdict) =>
    [
      ...new Set(
        data.filter((entry) => entry.verdict === verdict).map(({ host, port }) => `${host}:${port}`),
      ),
    ].sort();
  expect([audited('allowed'), audited('refused')]).toEqual([[...tunnel, 'web.example:8080'].sort(), refused]);
});
