import { PEER_PATH, type Peers } from '../base/peers.ts';
import { publicRoute } from '../tenancy/route.ts';

export function peerRoute(peers: Peers) {
  return publicRoute({
    method: 'POST',
    path: PEER_PATH,
    name: 'passToReplica',
    summary: 'For replicas alone, which pass work to the one that holds a process. It refuses everyone else',
    reply: { mediaType: 'application/octet-stream', description: 'What came of the work' },
    handle: ({ params, request }) => peers.serve(params.errand, request),
  });
}
