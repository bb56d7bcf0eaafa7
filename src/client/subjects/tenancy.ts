import type { ApiKey, NewApiKey, NewWorkspace, Workspace } from '../../tenancy/routes.ts';
import { type Deleted, Listed } from '../subject.ts';

export class Keys extends Listed<ApiKey> {
  protected readonly path = '/v1/api_keys';

  /** Only this reply has the key's value. */
  create(key: { name: string; kind: 'member' | 'admin' | 'operator' }): Promise<NewApiKey> {
    return this.http.json('POST', this.path, key);
  }

  revoke(id: string): Promise<Deleted> {
    return this.http.json('DELETE', this.pathOf(id));
  }

  /** Signs one browser in, with the rights of the calling key. */
  createSignInLink(): Promise<{ url: string }> {
    return this.http.json('POST', '/v1/sign_in_links');
  }
}

export class Workspaces extends Listed<Workspace> {
  protected readonly path = '/v1/workspaces';

  /** With its first admin key. */
  create(workspace: { name: string }): Promise<NewWorkspace> {
    return this.http.json('POST', this.path, workspace);
  }
}
