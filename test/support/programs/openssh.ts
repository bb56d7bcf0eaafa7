import { fromCondaForge } from '../program-cache.ts';

/** The folder of sshd and ssh-keygen. Debian's package would start a server on the machine. */
export default () => fromCondaForge('openssh=10');
