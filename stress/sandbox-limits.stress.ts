import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure, median } from '../bench/support/report.ts';
import { memoryOf } from '../bench/support/server.ts';
import { startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { memoryCap } from './support/memory-cap.ts';
import { option } from './support/options.ts';
import { claim, claimThat } from './support/report.ts';
import { install } from './support/server.ts';

// The limits on one sandbox, at their defaults but for the hour of a run and the disk. Sandboxes count against the server's
// cgroup, so its cap is one sandbox's memory and a gigabyte.

const SANDBOX_MB = option('sandbox-mb', 4096);
const DISK_MB = option('disk-mb', 1024);

const app = await startApp();
const installation = install({
  config: {
    ...app.config,
    limits: {
      run_minutes: 1,
      sandbox_memory_bytes: SANDBOX_MB * 2 ** 20,
      sandbox_disk_bytes: DISK_MB * 2 ** 20,
    },
  },
});
const server = await installation.serve({ wrapper: await memoryCap(SANDBOX_MB + 1024) });
const limits = await server.get('/v1/limits');
const network = { allow: [new URL(app.url).host] };
await server.post('/v1/environments', { name: 'shell', harness: 'command', command: ['bash'], network });

/** Runs a script in a new session. Returns the run once it has finished. */
async function run(prompt) {
  const path = `/v1/sessions/${(await server.post('/v1/sessions', { environment_id: 'shell' })).id}`;
  const { id } = await server.post(`${path}/runs`, { prompt });
  let events = '';
  for await (const chunk of (await server.open('GET', `${path}/events/stream`)).body) {
    events += chunk;
    if (events.includes('event: run.finished')) break;
  }
  const finished = await server.get(`${path}/runs/${id}`);
  return {
    ...finished,
    seconds: (Date.parse(finished.finished_at) - Date.parse(finished.created_at)) / 1000,
  };
}

const newSession = async () =>
  `/v1/sessions/${(await server.post('/v1/sessions', { environment_id: 'shell' })).id}`;

/** The median milliseconds of another session's work, and of the server's. */
async function timeOthers(session) {
  async function timed(work) {
    const times = [];
    for (let round = 0; round < 9; round++) {
      const began = performance.now();
      await work();
      times.push(performance.now() - began);
    }
    return median(times);
  }
  const command = ['bash', '-c', 'for ((n = 0; n < 50000; n++)); do :; done'];
  return {
    exec: await timed(() => server.post(`${session}/exec`, { command })),
    server: await timed(async () => {
      for (let call = 0; call < 100; call++) await server.get(session);
    }),
  };
}

async function slowdownBeside(sandboxes, processes) {
  const neighbour = await newSession();
  await timeOthers(neighbour);
  const alone = await timeOthers(neighbour);
  const hogs = await Promise.all(Array.from({ length: sandboxes }, newSession));
  const prompt = `for n in $(seq ${processes}); do setsid sh -c 'while :; do :; done' & done; wait`;
  for (const hog of hogs) await server.post(`${hog}/runs`, { prompt });
  await sleep(3000);
  const crowded = await timeOthers(neighbour);
  for (const hog of hogs) await server.post(`${hog}/end`);
  return { exec: crowded.exec / alone.exec, server: crowded.server / alone.server };
}

// An equal share would be twice as slow on one core. The rest of the bound is for waking late.
const besideOne = await slowdownBeside(1, 40);
claimThat(
  `the processor: beside 40 busy processes, another session's exec takes ${besideOne.exec.toFixed(1)} times as long`,
  besideOne.exec < 4,
  besideOne,
);
const besideMany = await slowdownBeside(10, 4);
claimThat(
  `the processor: beside 10 busy sandboxes, the server's answers take ${besideMany.server.toFixed(1)} times as long`,
  besideMany.server < 4,
  besideMany,
);

const endless = run('sleep 600');

// Each script is bounded, so that a limit which fails to hold costs the claim and not the machine.
const hog = await run(`dd if=/dev/zero of=/dev/null bs=${SANDBOX_MB + 256}M count=1 iflag=fullblock`);
claimThat(
  'sandbox_memory_bytes: a hog is killed, and told why',
  hog.error?.message.includes('limits.sandbox_memory_bytes'),
  hog,
);

const forks = await run(
  `sh -c 'for n in $(seq ${2 * limits.sandbox_processes}); do sleep 50 >&- 2>&- & echo $n; done' 2>&1 | tail -n 2`,
);
const started = Number.parseInt(forks.output, 10);
claimThat(
  `sandbox_processes: a fork fails after ${started}`,
  forks.output.includes('fork') &&
    started < limits.sandbox_processes &&
    started > 0.9 * limits.sandbox_processes,
  forks,
);

const flood = await run(`for n in 1 2 3 4; do head -c ${DISK_MB / 2}M /dev/zero > $n; done; sleep 50`);
const heldMb = Number.parseInt(execFileSync('du', ['-sm', join(installation.dataDir, 'volumes')]), 10);
claimThat(
  `sandbox_disk_bytes: a flood of files is stopped at ${(heldMb / DISK_MB).toFixed(2)} times the limit, and told why`,
  flood.error?.message.includes('limits.sandbox_disk_bytes') && heldMb < 1.25 * DISK_MB,
  flood,
);

const crowd = await run(`
proxy=\${HTTPS_PROXY#*//}; proxy=/dev/tcp/\${proxy%:*}/\${proxy##*:}
for n in $(seq ${limits.sandbox_connections}); do
  exec {held}<>$proxy; printf 'GET ${app.url}/user HTTP/1.1\\r\\nhost: ${network.allow}\\r\\n\\r\\n' >&$held
  read -r status <&$held; [[ $status = *200* ]] || { echo "$n: $status"; exit; }
done
timeout 2 cat <$proxy`);
claimThat(
  'sandbox_connections: all within it are served, and one more is refused',
  /^HTTP\/1.1 429.*limits\.sandbox_connections/s.test(crowd.output),
  crowd,
);

const { error, seconds } = await endless;
claimThat(
  `run_minutes: set to one, a run is stopped after ${seconds} s`,
  error?.message.includes('run_minutes') && seconds >= 60 && seconds < 70,
  error,
);

const after = await run('echo fine');
claimThat('the server lives, and runs another sandbox', after.output === 'fine', after);
claim('it logged no error', installation.loggedErrors());
figure('its peak memory', memoryOf(server.pid, 'VmHWM'), 'MB');
await end();
