import { Readable } from 'node:stream';
import { randomHex } from '../../base/ids.ts';
import type { EgressEntry } from '../../platform/audit/wire.ts';
import type { Dataset } from '../../platform/compute/artifacts/datasets.ts';
import type { Deployment, Job } from '../../platform/compute/workloads/wire.ts';
import { type Body, type Line, type Once, type Reply, Upload } from '../calls.ts';
import type { NodeTransport } from '../node-transport.ts';
import { listMethod, method, Subject } from '../subject.ts';

/** Short enough for a followed log to look live. */
const PAGE_WAIT_SECONDS = 0.25;

export class Datasets extends Subject {
  list = listMethod(this.api, 'GET /v1/datasets');
  get = method(this.api, 'GET /v1/datasets/{id}');
  delete = method(this.api, 'DELETE /v1/datasets/{id}');

  create({ name, jsonl }: { name: string; jsonl: string | AsyncIterable<Uint8Array> }): Promise<Dataset> {
    // FormData takes only a file of known size, which a pipe is not.
    const boundary = randomHex(32);
    const head = (field: string): string =>
      `--${boundary}\r\ncontent-disposition: form-data; name="${field}"\r\n\r\n`;
    async function* form(): AsyncGenerator<string | Uint8Array> {
      yield `${head('name')}${name}\r\n${head('file')}`;
      yield* typeof jsonl === 'string' ? [jsonl] : jsonl;
      yield `\r\n--${boundary}--\r\n`;
    }
    const content = Readable.from(form(), { objectMode: false });
    return this.api.call(
      'POST /v1/datasets',
      {},
      new Upload(content, `multipart/form-data; boundary=${boundary}`),
    );
  }
}

export class Models extends Subject {
  list = listMethod(this.api, 'GET /v1/models');
  get = method(this.api, 'GET /v1/models/{id}');
  delete = method(this.api, 'DELETE /v1/models/{id}');

  /** A tar archive. */
  download(id: string): Promise<Readable> {
    return this.api.download('GET /v1/models/{id}/download', { id });
  }
}

export class Jobs extends Subject {
  list = listMethod(this.api, 'GET /v1/training_jobs');
  get = method(this.api, 'GET /v1/training_jobs/{id}');
  cancel = method(this.api, 'POST /v1/training_jobs/{id}/cancel');

  create(job: Body<'POST /v1/training_jobs'>, once?: Once): Promise<Job> {
    return this.api.call('POST /v1/training_jobs', {}, job, once);
  }

  /** The text of its log: what there is now or, with `follow`, all of it until the job ends. */
  logs(id: string, options?: { follow?: boolean }): AsyncGenerator<string> {
    return logText(this.api, 'GET /v1/training_jobs/{id}/logs', id, options);
  }

  /** Each request that it made, oldest first. */
  egress(id: string): AsyncGenerator<EgressEntry> {
    return this.api.items('GET /v1/training_jobs/{id}/egress', { id });
  }

  /** What jobs and deployments can run on, with its prices. */
  async hardware(): Promise<Reply<'GET /v1/gpu/catalog'>['catalog']> {
    return (await this.api.call('GET /v1/gpu/catalog')).catalog;
  }
}

export class Deployments extends Subject {
  list = listMethod(this.api, 'GET /v1/deployments');
  get = method(this.api, 'GET /v1/deployments/{id}');
  stop = method(this.api, 'POST /v1/deployments/{id}/stop');
  wake = method(this.api, 'POST /v1/deployments/{id}/wake');
  delete = method(this.api, 'DELETE /v1/deployments/{id}');

  create(deployment: Body<'POST /v1/deployments'>, once?: Once): Promise<Deployment> {
    return this.api.call('POST /v1/deployments', {}, deployment, once);
  }

  /** In OpenAI's form. Other settings go to the engine as they are. */
  chat(
    id: string,
    request: Body<'POST /v1/deployments/{id}/chat/completions'> & { stream?: false },
  ): Promise<Reply<'POST /v1/deployments/{id}/chat/completions'>> {
    return this.api.call('POST /v1/deployments/{id}/chat/completions', { id }, request);
  }

  /** The text of its log: what there is now or, with `follow`, all of it until it stops. */
  logs(id: string, options?: { follow?: boolean }): AsyncGenerator<string> {
    return logText(this.api, 'GET /v1/deployments/{id}/logs', id, options);
  }

  /** Each request that it made, oldest first. */
  egress(id: string): AsyncGenerator<EgressEntry> {
    return this.api.items('GET /v1/deployments/{id}/egress', { id });
  }
}

async function* logText(
  api: NodeTransport,
  line: Line & `${string}/logs`,
  id: string,
  { follow }: { follow?: boolean } = {},
): AsyncGenerator<string> {
  const wait_seconds = follow ? PAGE_WAIT_SECONDS : 0;
  for (let after = 0; ; ) {
    const { text, next, has_more, done } = await api.call(line, { id, follow: false, wait_seconds, after });
    if (text) yield text;
    if (follow ? done : !has_more) return;
    after = next;
  }
}
