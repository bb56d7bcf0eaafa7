import type { EgressEntry } from '../../platform/audit/wire.ts';
import type { NewDeployment } from '../../platform/compute/deployments/deployments.ts';
import type { Offer } from '../../platform/compute/hardware/catalog.ts';
import type { NewJob } from '../../platform/compute/jobs/jobs.ts';
import type { LogPage } from '../../platform/compute/workloads/log-reader.ts';
import type { Deployment, Job } from '../../platform/compute/workloads/wire.ts';
import { Collection, type Deleted } from '../subject.ts';
import { type Once, withQuery } from '../transport.ts';

/** Short enough that a log that is followed looks live. */
const PAGE_WAIT_SECONDS = 0.25;

abstract class Workloads<Item> extends Collection<Item> {
  /** The text of its log: what there is now or, with `follow`, all of it until the work ends. */
  async *logs(id: string, { follow }: { follow?: boolean } = {}): AsyncGenerator<string> {
    const wait_seconds = follow ? PAGE_WAIT_SECONDS : 0;
    for (let after = 0; ; ) {
      const path = withQuery(this.pathOf(id, '/logs'), { follow: false, wait_seconds, after });
      const { text, next, has_more, done } = await this.http.json<LogPage>('GET', path);
      if (text) yield text;
      if (follow ? done : !has_more) return;
      after = next;
    }
  }

  /** Each request that it made, oldest first. */
  egress(id: string): AsyncGenerator<EgressEntry> {
    return this.http.items(this.pathOf(id, '/egress'));
  }
}

export class Jobs extends Workloads<Job> {
  protected readonly path = '/v1/training_jobs';

  create(job: NewJob, once?: Once): Promise<Job> {
    return this.http.json('POST', this.path, job, once);
  }

  cancel(id: string): Promise<Job> {
    return this.http.json('POST', this.pathOf(id, '/cancel'));
  }

  /** What jobs and deployments can run on, with its prices. */
  async hardware(): Promise<Offer[]> {
    return (await this.http.json<{ catalog: Offer[] }>('GET', '/v1/gpu/catalog')).catalog;
  }
}

/** OpenAI's form. Other settings go to the engine as they are. */
export interface ChatRequest {
  messages: { role: string; content: string }[];
  stream?: false;
  [setting: string]: unknown;
}

export interface ChatCompletion {
  choices?: { message?: { content?: string } }[];
}

export class Deployments extends Workloads<Deployment> {
  protected readonly path = '/v1/deployments';

  create(deployment: NewDeployment, once?: Once): Promise<Deployment> {
    return this.http.json('POST', this.path, deployment, once);
  }

  stop(id: string): Promise<Deployment> {
    return this.http.json('POST', this.pathOf(id, '/stop'));
  }

  wake(id: string): Promise<Deployment> {
    return this.http.json('POST', this.pathOf(id, '/wake'));
  }

  chat(id: string, request: ChatRequest): Promise<ChatCompletion> {
    return this.http.json('POST', this.pathOf(id, '/chat/completions'), request);
  }

  delete(id: string): Promise<Deleted> {
    return this.http.json('DELETE', this.pathOf(id));
  }
}
