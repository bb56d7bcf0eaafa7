import { DNS_PORT, PROXY_PORT } from '../driver.ts';
import { NETWORK_FD } from './entry-script.ts';
import { DIAL_MARK, type Redirection } from './redirection.ts';

/** What the helper sends unasked. Any other message is the number of the request that it answers. */
export type Opening = 'proxy' | 'names' | 'names, not redirected';

/** The numbers of two system calls. Newer architectures, such as arm64, all have the same. */
const [SENDMSG, PRCTL] = { x64: [46, 157], ppc64: [341, 171], s390x: [370, 172] }[process.arch as string] ?? [
  211, 167,
];

// A socket belongs to the network in which it was made, and Node cannot enter another. So this makes sockets in the
// sandbox's network, and passes them to the server as a child of Node would. It is Perl with no module, which starts in
// a millisecond; Node would double the time that a sandbox takes to start. The sandbox cannot see or signal it.
const SCRIPT = String.raw`
my ($rules, $route, @sandbox) = @ARGV;
my ($INET, $INET6, $NETLINK, $STREAM, $DATAGRAM, $DONT_BLOCK) = (2, 10, 16, 1, 2, 2048);
open my $server, '+<&=', ${NETWORK_FD} or die "no channel to the server: $!\n";

sub address { pack 'S n C4 x8', $INET, $_[1], split /\./, $_[0] }

sub listener {
  socket my $socket, $INET, $STREAM, 0 or return;
  setsockopt $socket, 1, 2, 1;  # SO_REUSEADDR
  setsockopt $socket, 6, 1, 1;  # TCP_NODELAY
  bind($socket, address(@_)) && listen($socket, 511) ? $socket : undef;
}

# It waits only briefly, so that a server with a full backlog holds up no other request.
sub connection {
  for my $to (address('127.0.0.1', $_[0]), pack 'S n x19 C x4', $INET6, $_[0], 1) {
    socket my $socket, unpack('S', $to), $STREAM | $DONT_BLOCK, 0 or next;
    setsockopt $socket, 1, 36, ${DIAL_MARK};  # SO_MARK
    setsockopt $socket, 6, 1, 1;  # TCP_NODELAY
    connect $socket, $to or $! == 115 or next;  # EINPROGRESS
    vec(my $waiting, fileno $socket, 1) = 1;
    select undef, $waiting, undef, 0.01;
    return $socket unless unpack 'i', getsockopt $socket, 1, 4;  # SO_ERROR
  }
  undef;
}

# The kernel answers at once, and only if it refuses. Closing the socket would wait for the kernel, so it is kept.
sub accepts {
  socket my $socket, $NETLINK, $DATAGRAM | $DONT_BLOCK, $_[0] or return;
  push @kept, $socket;
  send($socket, pack('H*', $_[1]), 0) && !sysread $socket, my $refusal, 4096;
}

sub pass {
  my ($message, $type, $socket) = @_;
  return syswrite $server, "$message\n" unless $socket;
  my $line = qq({"cmd":"NODE_HANDLE","type":"$type","dgramType":"udp4","msg":$message}\n);
  my $data = pack 'P L!', $line, length $line;
  my $rights = pack 'L! i i i x4', 20, 1, 1, fileno $socket;  # SCM_RIGHTS
  syscall ${SENDMSG}, ${NETWORK_FD}, (my $header = pack 'x16 P L! P L! x8', $data, 1, $rights, 24), 0;
}

my $proxy = listener('127.0.0.1', ${PROXY_PORT}) or die "cannot listen for the proxy: $!\n";
socket my $names, $INET, $DATAGRAM, 0;
bind $names, address('127.0.0.1', ${DNS_PORT}) or die "cannot listen for names: $!\n";
my $redirects = setsockopt($proxy, 0, 19, 1) && accepts(12, $rules) && accepts(0, $route);  # IP_TRANSPARENT

if (fork // die "cannot fork: $!\n") {
  close $server;
  %ENV = ();
  syscall(${PRCTL}, 47, 4, 0, 0, 0) == 0 or die "cannot drop capabilities: $!\n";  # PR_CAP_AMBIENT_CLEAR_ALL
  exec @sandbox or die "cannot run $sandbox[0]: $!\n";
}

$0 = 'tollgate-network';
close $_ for STDIN, STDOUT, STDERR;
for (3 .. ${NETWORK_FD - 1}) { open my $stream, '<&=', $_ }
pass($redirects ? '"names"' : '"names, not redirected"', 'dgram.Socket', $names);
pass('"proxy"', 'net.Server', $proxy);
close $_ for $proxy, $names;
while (<$server>) {
  my ($request, $port, $address) = /^\[(\d+),(\d+)(?:,"([\d.]+)")?\]$/ or next;
  pass($request, $address ? ('net.Server', scalar listener($address, $port)) : ('net.Socket', connection($port)));
}`;

/** A prefix for a command. It needs a network of its own, and the capabilities to set that up, which it does not pass on. */
export function networkHelper({ rules, route }: Redirection): string[] {
  return ['/usr/bin/perl', '-e', SCRIPT, rules.toString('hex'), route.toString('hex')];
}
