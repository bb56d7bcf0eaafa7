import { startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { memoryCap } from './support/memory-cap.ts';
import { option } from './support/options.ts';
import { memoryOf } from './support/processes.ts';
import { claim, claimThat, figure } from './support/report.ts';
import { install } from './support/server.ts';

// The limits on one sandbox, at their defaults but for the hour of a run. Sandboxes count against the server's
// cgroup, so its cap is one sandbox's memory and a gigabyte.

const SANDBOX_MB = option('sandbox-mb', 4096);

const app = await startApp();
const installation = install({
  config: { ...app.config, limits: { run_minutes: 1, sandbox_memory_bytes: SANDBOX_MB * 2 ** 20 } },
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
