import { lookup } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Dispatcher, Pool } from 'undici';
import { SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import { Unavailable } from '../errors.ts';
import type { Address } from './runner/protocol.ts';

const SERVICE_ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';
const TIME_TO_ANSWER_MS = 15 * SECOND;
const WATCH_SECONDS = 30;
const ATTEMPTS_WHEN_BUSY = 5;

const GROUPS = {
  pods: '/api/v1',
  jobs: '/apis/batch/v1',
  deployments: '/apis/apps/v1',
  networkpolicies: '/apis/networking.k8s.io/v1',
};

export type ResourceKind = keyof typeof GROUPS;

interface Call {
  name?: string;
  query?: Record<string, string | number>;
  body?: object;
  signal?: AbortSignal;
}

/** The Kubernetes API, in the server's own namespace and as its service account. */
export class KubernetesApi {
  readonly namespace: string;
  readonly #address: Address;
  readonly #folder: string;
  readonly #pool: Pool;

  private constructor(address: Address, folder: string, namespace: string, ca: string) {
    this.#address = address;
    this.namespace = namespace;
    this.#folder = folder;
    const origin = `https://${isIPv6(address.host) ? `[${address.host}]` : address.host}:${address.port}`;
    this.#pool = new Pool(origin, {
      connect: { ca },
      headersTimeout: TIME_TO_ANSWER_MS,
      bodyTimeout: WATCH_SECONDS * SECOND + TIME_TO_ANSWER_MS,
    });
  }

  static async open(variables: Record<string, string | undefined>): Promise<KubernetesApi> {
    const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = variables;
    if (!host) {
      throw new Unavailable(
        'The server is not in a Kubernetes pod: KUBERNETES_SERVICE_HOST is not set.',
        'Run it in the cluster, or set sandbox.driver to "bubblewrap".',
      );
    }
    const folder = variables.TOLLGATE_SERVICE_ACCOUNT_DIR || SERVICE_ACCOUNT_DIR;
    const [namespace, ca] = await Promise.all([read(folder, 'namespace'), read(folder, 'ca.crt')]);
    return new KubernetesApi({ host, port: Number(port || 443) }, folder, namespace, ca);
  }

  /** The API's IP address, for the isolation probe. A sandbox has no DNS, so probing a name would prove nothing. */
  async numericAddress(): Promise<Address> {
    const { address } = await lookup(this.#address.host).catch(noAnswer);
    return { ...this.#address, host: address };
  }

  async call<Reply>(method: 'GET' | 'POST' | 'DELETE', resource: ResourceKind, call: Call): Promise<Reply> {
    return (await (await this.#send(method, resource, call)).json().catch(noAnswer)) as Reply;
  }

  /** The events that follow the query's resourceVersion. The API server ends them after a while. */
  async *watch<Event>(resource: ResourceKind, { query, signal }: Call): AsyncGenerator<Event> {
    const call = { query: { ...query, watch: 'true', timeoutSeconds: WATCH_SECONDS }, signal };
    const input = await this.#send('GET', resource, call);
    const lines = createInterface({ input });
    try {
      for await (const line of lines) yield JSON.parse(line);
    } finally {
      lines.close();
      input.on('error', () => {}).destroy();
    }
  }

  async #send(
    method: string,
    resource: ResourceKind,
    call: Call,
    attempts = ATTEMPTS_WHEN_BUSY,
  ): Promise<Dispatcher.ResponseData['body']> {
    const { name, query, body, signal } = call;
    const path = `${GROUPS[resource]}/namespaces/${this.namespace}/${resource}${name ? `/${name}` : ''}`;
    // The kubelet replaces the token before it expires.
    const token = await read(this.#folder, 'token');
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const reply = await this.#pool
      .request({ method, path, query, headers, body: body && JSON.stringify(body), signal })
      .catch(noAnswer);
    const { statusCode } = reply;
    if (statusCode < 300) return reply.body;
    const { message } = (await reply.body.json().catch(() => ({}))) as { message?: string };
    // This is how an API server sheds load, before it has acted on the request.
    if (statusCode === 429 && attempts > 1) {
      await sleep(SECOND);
      return this.#send(method, resource, call, attempts - 1);
    }
    throw new Unavailable(
      `Kubernetes refused a request for ${resource}, with ${statusCode} (${message ?? 'no reason'}).`,
      statusCode === 429 || statusCode >= 500
        ? "Try again, and check the cluster's control plane."
        : "Check the server's Role, the namespace's quotas and admission rules, and [sandbox.kubernetes].",
    );
  }
}

function noAnswer(error: unknown): never {
  throw new Unavailable(
    `The Kubernetes API did not answer (${codeOf(error) ?? 'no reply'}).`,
    'Try again, and check that the server may reach it.',
  );
}

function read(folder: string, name: string): Promise<string> {
  return readFile(join(folder, name), 'utf8').then(
    (text) => text.trim(),
    (error) => {
      throw new Unavailable(
        `The service account's ${name} cannot be read (${codeOf(error)}).`,
        "Set automountServiceAccountToken to true in the server's pod.",
      );
    },
  );
}
