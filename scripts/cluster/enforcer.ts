// A stand-in for Calico or Cilium, which neither Debian nor conda-forge has. For tests only.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Agent, type Dispatcher, request } from 'undici';
import { ADMIN_TOKEN_FILE, API_URL, CA_FILE, ENFORCER_SOCKET } from './layout.ts';
import { type Pod, type Policy, type Resource, ruleset } from './policy-rules.ts';

const NAMESPACES = '/api/v1/namespaces';
const PODS = '/api/v1/pods';
const POLICIES = '/apis/networking.k8s.io/v1/networkpolicies';

const dispatcher = new Agent({ connect: { ca: readFileSync(CA_FILE) }, bodyTimeout: 0 });
const headers = { authorization: `Bearer ${readFileSync(ADMIN_TOKEN_FILE, 'utf8')}` };

/** By pod uid, from the network plugin: a pod's status has its address only once it already runs. */
const addresses = new Map<string, string>();
let applied = '';
let latest = Promise.resolve();

async function get(path: string): Promise<Dispatcher.ResponseData['body']> {
  return (await request(API_URL + path, { dispatcher, headers })).body;
}

async function list<Item>(path: string): Promise<Item[]> {
  return ((await (await get(path)).json()) as { items: Item[] }).items;
}

/** Pods that were deleted by force run on for a moment, and keep their rules until they give up their address. */
const pods = new Map<string, Pod>();

async function apply(): Promise<void> {
  const [namespaces, listed, policies] = await Promise.all([
    list<Resource>(NAMESPACES),
    list<Pod>(PODS),
    list<Policy>(POLICIES),
  ]);
  for (const pod of listed) pods.set(pod.metadata.uid, pod);
  const running = [...addresses].flatMap(([uid, address]) => {
    const pod = pods.get(uid);
    return pod ? { ...pod, address } : [];
  });
  const rules = ruleset({ namespaces, pods: running, policies });
  if (rules !== applied) execFileSync('nft', [rules]);
  applied = rules;
}

function catchUp(): Promise<void> {
  latest = latest.then(apply);
  return latest;
}

async function follow(path: string): Promise<never> {
  while (true) {
    for await (const _change of await get(`${path}?watch=true`)) await catchUp();
  }
}

// Any request is answered once the rules are current.
createServer(async (message, response) => {
  const { prevResult } = JSON.parse((await text(message)) || '{}');
  const uid = /K8S_POD_UID=([^;]+)/.exec(String(message.headers['cni-args']))?.[1] ?? '';
  const isNew = message.url === '/ADD';
  if (isNew) addresses.set(uid, prevResult.ips[0].address.split('/')[0]);
  if (message.url === '/DEL') addresses.delete(uid);
  await catchUp();
  response.end(isNew ? JSON.stringify(prevResult) : '');
}).listen(ENFORCER_SOCKET);

await Promise.all([NAMESPACES, PODS, POLICIES].map(follow));
