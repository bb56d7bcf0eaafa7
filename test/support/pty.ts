import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished } from 'vitest';

/** Types a `tollgate` command at a real terminal, which `script` makes. Afterwards it prints the terminal's settings. */
export async function atTerminal(user, args, env) {
  const command = `tty; stty rows 30 columns 100; "$NODE" ${user.cli.flags.join(' ')} "$MAIN" ${args}; code=$?; stty -a; exit $code`;
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd: user.project,
    env: {
      ...user.env,
      ...env,
      TERM: 'xterm-256color',
      NODE: process.execPath,
      MAIN: user.cli.main,
    },
  });
  let raw = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    raw += chunk;
  });
  const done = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await done;
  });
  const screen = () => stripVTControlCharacters(raw).replaceAll('\r', '');
  const until = (wanted) => expect.poll(screen).toMatch(wanted);
  await until(/pts\/\d+\n/);
  return {
    child,
    done,
    screen,
    until,
    device: /\/dev\/pts\/\d+/.exec(raw)[0],
    type: (keys) => child.stdin.write(keys),
  };
}
